import { join } from "node:path";
import { defineConfig } from "@playwright/test";
import { runFolder } from "./tests/support/paths";

export default defineConfig({
  testDir: "tests",
  // A file that needs more than a checkout, such as git's history, is run by a task that names it.
  testMatch: process.env.RECKON_TEST_FILE ?? "*.spec.ts",
  globalSetup: "./tests/support/build.ts",
  outputDir: process.env.CI ? "test-results" : join(runFolder, "results"),
  // Each has its own browser and servers, and takes a whole file. They often wait, so it takes three to keep two cores busy.
  workers: 3,
  use: {
    // No test looks at the browser's own toolbar or at a spinner, and drawing them is much of the work.
    launchOptions: {
      args: [
        "--kiosk",
        "--screen-info={1280x900}",
        "--disable-gpu",
        "--animation-duration-scale=0",
        "--force-prefers-reduced-motion",
      ],
    },
  },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous, for a loaded machine. Tests wait on conditions, so only a failure waits this long.
  timeout: 180_000,
  expect: { timeout: 30_000 },
});
