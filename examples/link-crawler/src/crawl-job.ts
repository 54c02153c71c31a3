import { type Duration, Job } from "@jobwright/core";
import { storeLinks } from "./links.ts";
import { BrokenLink, TryLater, visit } from "./visit.ts";

export class CrawlJob extends Job {
  static jobName = "links.crawl";
  static {
    this.limitsRate({ key: (_user, url) => new URL(url).host, to: 5, per: "1s" });
    this.fairBy((user) => user);
    // A fetch that is under way may have missed a change, so a save during it gets a job of its own.
    this.uniqueBy((user, url) => [user, url], { until: "started" });
    // That job waits for the first, or the older answer could overwrite the newer.
    this.limitsConcurrency({ key: (user, url) => [user, url], to: 1 });
    this.timeoutAfter("30s");

    this.retryOn(Error, { attempts: 5, wait: waitAfter });
    this.discardOn(BrokenLink);
    this.afterDiscard(({ arguments: [user, url] }, error) => {
      storeLinks([{ user, url, status: "failed", detail: String(error) }]);
    });
  }

  async perform(user: string, url: string) {
    const detail = await visit(url, this.signal);
    storeLinks([{ user, url, status: "fetched", detail }]);
  }
}

/** Short enough to watch: 0.2, 0.4, 0.8 and 1.6 seconds, unless the server asks for more. */
function waitAfter(attempt: number, error: unknown): Duration {
  const asked = error instanceof TryLater && error.notBefore ? error.notBefore - Date.now() : 0;
  return `${Math.max(asked, 100 * 2 ** attempt)}ms`;
}
