import type { AdapterFromUrl } from "@jobwright/core/adapter";
import { openAdapter } from "./adapter.ts";

export { type RabbitmqOptions, rabbitmq } from "./adapter.ts";

export default (({ url, namespace, root }) => openAdapter({ url, namespace }, root)) satisfies AdapterFromUrl;
