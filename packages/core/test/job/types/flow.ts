import { type Args, configure, Job } from "@jobwright/core";
import { z } from "zod";
import { typeOf } from "./same.js";

class ImportJob extends Job {
  static jobName = "import";
  static args = z.object({ tenant: z.string(), rows: z.string().transform(Number) });
  static {
    this.limitsRate({
      key: (a) => a.tenant,
      cost: (a) => {
        typeOf(a).is<{ tenant: string; rows: number }>(true);
        return a.rows;
      },
      to: 100,
      per: "1s",
    });
    this.uniqueBy((a) => [a.tenant, a.rows], { until: "started", for: "1h" });
    this.debounces({ key: (a) => a.tenant, wait: "1s" });
    this.orderedBy((a) => a.tenant, { onDead: "skip" });
    this.fairBy((a) => a.tenant);
    this.breaksCircuit({ key: (a) => a.tenant });

    // @ts-expect-error: no such field
    this.limitsRate({ key: (a) => a.host, to: 1, per: "1s" });
    // @ts-expect-error: no such field
    this.uniqueBy((a) => a.host);
    // @ts-expect-error: no such field
    this.debounces({ key: (a) => a.host, wait: "1s" });
    // @ts-expect-error: no such field
    this.orderedBy((a) => a.host);
    // @ts-expect-error: no such field
    this.fairBy((a) => a.host);
    // @ts-expect-error: no such field
    this.breaksCircuit({ key: (a) => a.host });
    // @ts-expect-error: a cost is a number
    this.limitsRate({ cost: (a) => a.tenant, to: 1, per: "1s" });
    // @ts-expect-error: a key cannot be awaited
    this.uniqueBy(async (a) => a.tenant);
    // @ts-expect-error: a bare number is not a duration
    this.expiresAfter(60);
  }
  perform({ rows }: Args<typeof ImportJob>) {
    this.spent(rows);
    typeOf(this.tickAt).is<Date | undefined>(true);
  }
}

class CrawlJob extends Job {
  static jobName = "crawl";
  static {
    this.limitsRate({
      key: (url) => new URL(url).host,
      cost: (...args) => {
        typeOf(args).is<Parameters<CrawlJob["perform"]>>(true);
        return args[1] ?? 1;
      },
      to: 100,
      per: "1s",
    });
    this.uniqueBy((url) => url);
    this.debounces({ key: (url) => url, wait: "1s" });
    this.orderedBy((url, depth) => [url, depth ?? 0]);
    this.fairBy((url) => url.length);
    this.breaksCircuit({ key: (url) => url });

    // @ts-expect-error: a key may not be undefined
    this.limitsRate({ key: (_, depth) => depth, to: 1, per: "1s" });
    // @ts-expect-error: nor may a cost
    this.limitsRate({ cost: (_, depth) => depth, to: 1, per: "1s" });
    // @ts-expect-error: a key may not be undefined
    this.uniqueBy((_, depth) => depth);
    // @ts-expect-error: a key may not be undefined
    this.debounces({ key: (_, depth) => depth, wait: "1s" });
    // @ts-expect-error: a key may not be undefined
    this.orderedBy((_, depth) => depth);
    // @ts-expect-error: a key may not be undefined
    this.fairBy((_, depth) => depth);
    // @ts-expect-error: a key may not be undefined
    this.breaksCircuit({ key: (_, depth) => depth });
  }
  perform(url: string, depth?: number) {
    return [url, depth];
  }
}

configure({
  url: "memory:",
  jobs: [ImportJob, CrawlJob],
  recurring: { crawl: { schedule: "@daily", job: CrawlJob.build("a") } },
});
// @ts-expect-error: not a built job
configure({ url: "memory:", recurring: { crawl: { schedule: "@daily", job: CrawlJob } } });
