export { type SqliteOptions, sqlite } from "./adapter.ts";
export { fromUrl as default } from "./url.ts";
