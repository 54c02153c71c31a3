export { fromUrl as default, type MysqlOptions, mysql } from "./adapter.ts";
