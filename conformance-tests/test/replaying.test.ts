import { defineConformance } from "@jobwright/conformance";

defineConformance({ name: "memory with replays", adapter: new URL("./open-replaying.ts", import.meta.url) });
