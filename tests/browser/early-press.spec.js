import { expect, getButton, test } from "./fixtures.js";

test("a press made while the wasm file downloads takes effect when the figure is live", async ({ page }) => {
  const { promise: isReleased, resolve: release } = Promise.withResolvers();
  await page.route("**/incident_bg.wasm", (route) => isReleased.then(() => route.continue()));
  await page.goto("index.html", { waitUntil: "domcontentloaded" });
  const figure = page.locator("partition-lab");
  await getButton(figure, "Busy? Grow to 24 partitions").click({ force: true });
  await expect(figure).not.toHaveAttribute("ready");
  release();
  await expect.poll(() => figure.evaluate((element) => element.state?.step)).toBe("mystery");
});
