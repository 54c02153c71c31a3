import { defineConformance } from "@jobwright/conformance";

defineConformance({ name: "memory", adapter: new URL("./open-memory.ts", import.meta.url) });
