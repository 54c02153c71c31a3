import { defineNetworkCases } from "../../../test-servers/test/network-cases.ts";

defineNetworkCases({ kind: "redis" });
