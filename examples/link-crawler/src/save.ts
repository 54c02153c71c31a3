import { type JobHandle, performAllLater } from "@jobwright/core";
import { z } from "zod";
import { CrawlJob } from "./crawl-job.ts";
import { storeLinks } from "./links.ts";

const Address = z.url({ protocol: /^https?$/, normalize: true });

/** Saves one link or a whole import. If any address is bad, it saves none. */
export async function saveLinks(user: string, addresses: string[]): Promise<JobHandle[]> {
  const urls = addresses.map((address) => {
    const { data } = Address.safeParse(address);
    if (!data) throw new Error(`${JSON.stringify(address)} is not a link. Start it with http:// or https://.`);
    return data;
  });
  storeLinks(urls.map((url) => ({ user, url, status: "waiting", detail: "" })));
  return performAllLater(urls.map((url) => CrawlJob.build(user, url)));
}
