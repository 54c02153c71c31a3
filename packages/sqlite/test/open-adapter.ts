import { sqlite } from "@jobwright/sqlite";

export default ({ namespace }) => sqlite({ path: process.env.CONFORMANCE_SQLITE_PATH, namespace });
