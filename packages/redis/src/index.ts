import type { AdapterFromUrl } from "@jobwright/core/adapter";
import { open } from "./adapter.ts";
import { targetFromUrl } from "./url.ts";

export { type RedisClient, type RedisOptions, redis } from "./adapter.ts";
export type { ClusterOptions, SentinelOptions } from "./target.ts";

export default (({ url, namespace, root }) =>
  open({ target: targetFromUrl(url, root) }, namespace)) satisfies AdapterFromUrl;
