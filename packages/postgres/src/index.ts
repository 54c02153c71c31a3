import type { AdapterFromUrl } from "@jobwright/core/adapter";
import { postgres } from "./adapter.ts";

export { type PostgresOptions, type PostgresPool, postgres } from "./adapter.ts";

export default (({ url, namespace }) => postgres({ url, namespace })) satisfies AdapterFromUrl;
