import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

// DevTools copies every response of a page that it is attached to, so it must stay off the offscreen document.
process.env.PW_CHROMIUM_ATTACH_TO_OTHER = "";

export default defineConfig(tests, {
  testDir: ".",
  testMatch: process.env.RECKON_TEST_FILE ?? "*.bench.ts",
  globalSetup: "../tests/support/build.ts",
  // A measurement needs the machine to itself.
  workers: 1,
  // The browser draws all that a user's would.
  use: { launchOptions: {} },
  timeout: 20 * 60_000,
});
