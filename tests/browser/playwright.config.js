import { defineConfig } from "@playwright/test";

import { CHROMIUM } from "../support/site.js";

export default defineConfig({
  testMatch: "*.spec.js",
  outputDir: "../../test-results",
  reporter: "list",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  // Long timeouts, because these tests do not measure speed.
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: { launchOptions: CHROMIUM, viewport: { width: 1280, height: 900 } },
});
