import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages/*,conformance-tests,test-servers,chaos,examples/*}/test/**/*.test.{js,ts}"],
    globalSetup: ["test-servers/dist/global-setup.js"],
    testTimeout: 30_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    // Tests load the built packages as Node does, so that they and their child processes run the same code.
    server: { deps: { external: [/\/(packages\/[^/]+|test-servers)\/dist\//] } },
  },
});
