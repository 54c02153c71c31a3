export { expressDashboard, fastifyDashboard, fetchDashboard, honoDashboard } from "./http/mount.ts";
export type { Access, DashboardOptions, FetchOptions, ServeOptions } from "./http/options.ts";
export { type DashboardServer, serveDashboard } from "./http/serve.ts";
