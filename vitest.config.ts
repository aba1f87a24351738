import { defineConfig } from "vitest/config";

export default defineConfig({
  // The default leaves one core idle, which is half of a small machine.
  test: { include: ["tests/**/*.test.ts"], maxWorkers: "100%", testTimeout: 600_000, hookTimeout: 900_000 },
});
