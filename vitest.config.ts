import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    maxWorkers: "100%",
    // Many tests start the runner and its children; the limit is only there to end a hang.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
