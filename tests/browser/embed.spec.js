// The element as a guest on another origin.

import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

import { CONTENT_SECURITY_POLICY } from "../support/site.js";
import { loadAllFigures, getButton, expect, waitForFigure, test } from "./fixtures.js";

const state = (figure) => figure.evaluate((element) => element.state);
const set = (figure, name, value) =>
  figure.evaluate((element, [name, value]) => element.setAttribute(name, value), [name, value]);

/** The number of steps in the incident. */
const STEP_COUNT = 14;

const STORY = {
  version: 1,
  partitions: 3,
  follow: "order-7",
  steps: [
    {
      name: "one",
      title: "<b>One</b>",
      commands: [{ op: "write", key: "order-7" }],
      say: [{ text: "<img src=x onerror=alert(1)> at offset {offset}" }],
    },
    { name: "two", title: "Two", commands: [{ op: "grow", to: 9 }], say: [{ text: "Now {partitions}." }] },
  ],
};

test("hostile host styles change nothing inside, and nothing leaks out", async ({ page, blog }) => {
  const looks = () =>
    page.evaluate(() => {
      const { shadowRoot } = document.querySelector("partition-lab");
      const look = (element) => {
        const { color, font, letterSpacing, textTransform, textAlign, direction, whiteSpace } =
          getComputedStyle(element);
        return [
          color,
          font,
          letterSpacing,
          textTransform,
          textAlign,
          direction,
          whiteSpace,
          element.getBoundingClientRect().height,
        ].join();
      };
      return [...shadowRoot.querySelectorAll(".pl-root, .pl-root *")].map(look);
    });
  const body = `${blog.scriptTag}<partition-lab step="refused"></partition-lab><button class="pl-button">Mine</button>`;
  await page.goto(blog.servePost(body));
  await waitForFigure(page);
  const calm = await looks();
  await expect(getButton(page, "Mine")).toHaveCSS("border-radius", "0px");

  const css = `html { font-size: 40px; direction: rtl } * { color: red !important; font: italic 30px/3 serif !important; letter-spacing: 4px;
    text-transform: uppercase; text-align: right; white-space: nowrap; box-sizing: content-box } div, p, button, span { display: none } .pl-root { border: 9px solid }`;
  await page.goto(blog.servePost(body, { css }));
  await waitForFigure(page);
  expect(await looks()).toEqual(calm);
});

test("it runs under the strict policy with only its own origin added, and touches nothing of the host's", async ({
  page,
  blog,
  site,
}) => {
  const { origin } = new URL(site.url);
  const policy = CONTENT_SECURITY_POLICY.replace("script-src", `script-src ${origin}`).replace(
    "connect-src",
    `connect-src ${origin}`,
  );
  const traces = () =>
    page.evaluate(() => [
      Object.keys(window),
      localStorage.length,
      sessionStorage.length,
      document.cookie,
      location.href,
      document.styleSheets.length,
      document.adoptedStyleSheets.length,
    ]);
  await page.goto(blog.servePost("<input aria-label=Comment>", { policy }));
  const before = await traces();

  await page.goto(
    blog.servePost(
      `${blog.scriptTag}<input aria-label=Comment><partition-lab figure="incident" from="6" to="12" step="5"></partition-lab>`,
      { policy },
    ),
  );
  const figure = await waitForFigure(page);
  await page.keyboard.press("ArrowRight");
  await page.getByLabel("Comment").press("ArrowRight");
  expect(await state(figure)).toMatchObject({ step: "versions", number: 5 });
  await getButton(figure, "Next").press("ArrowRight");
  expect(await state(figure)).toMatchObject({ number: 6, settings: { to: "12" } });
  expect(await traces()).toEqual(before);
});

test("twenty figures share one download and keep their own places", async ({ page, blog }) => {
  const wasm = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && wasm.push(request.url()));
  await page.goto(
    blog.servePost(
      blog.scriptTag +
        Array.from(
          { length: 20 },
          (_, at) => `<partition-lab step="${(at % STEP_COUNT) + 1}" to="${at + 7}"></partition-lab>`,
        ).join(""),
    ),
  );
  const figures = page.locator("partition-lab");
  await waitForFigure(page);
  await expect(figures.last()).not.toHaveAttribute("ready");
  await loadAllFigures(page);
  await getButton(figures.nth(3), "Next").click();
  const numbers = await figures.evaluateAll((all) => all.map((figure) => figure.state.number));
  expect(numbers).toEqual(Array.from({ length: 20 }, (_, at) => (at % STEP_COUNT) + 1 + (at === 3)));
  expect(wasm).toHaveLength(1);
});

test("nothing is fetched until a figure nears the screen, and playing waits while it is off", async ({
  page,
  blog,
}) => {
  await page.clock.install();
  const wasm = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && wasm.push(request.url()));
  await page.goto(
    blog.servePost(`${blog.scriptTag}<partition-lab><p>Until then.</p></partition-lab>`, {
      css: "h1 { margin-bottom: 5000px }",
    }),
    { waitUntil: "networkidle" },
  );
  expect(wasm).toEqual([]);
  await expect(page.getByText("Until then.")).toBeVisible();

  const figure = await waitForFigure(page);
  await expect(page.getByText("Until then.")).toBeHidden();
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        new IntersectionObserver(([entry]) => entry.isIntersecting || resolve()).observe(
          document.querySelector("partition-lab"),
        );
        scrollTo(0, 0);
      }),
  );
  await figure.evaluate((element) => element.play());
  await page.clock.runFor(60_000);
  expect(await state(figure)).toMatchObject({ number: 1, playing: true });
});

test("a bad figure explains itself beside a good one", async ({ page, blog, errors }) => {
  const causes = {
    'figure="incidnet"': "there is no figure called “incidnet”",
    'from="0"': "from: expected a whole number from 1 to 256, got “0”",
    'from="30"': "24 would not be an increase",
    'form="6"': "there is no attribute called “form”",
    'step="99"': `step: expected a step from 1 to ${STEP_COUNT}, got 99`,
    'steps="delete..key"': "the first step comes after the last",
    'theme="sepia"': "theme: there is no choice called “sepia”",
    'src="absent.json"': "HTTP 404",
    [`scenario='{"version":1,"partitions":6,"commands":[{"op":"grow","too":7}]}'`]: "commands[0].too: unknown field",
  };
  const bad = Object.keys(causes).map((attributes) => `<partition-lab loading="eager" ${attributes}></partition-lab>`);
  await page.goto(blog.servePost(`${blog.scriptTag}<partition-lab id="good"></partition-lab>${bad.join("")}`));
  await expect(page.getByRole("alert")).toContainText(Object.values(causes));
  await getButton(await waitForFigure(page, "#good"), "Next").click();
  expect(await state(page.locator("#good"))).toMatchObject({ number: 2 });
  expect(errors.splice(0)).toEqual([expect.stringContaining("404")]);
});

test("a bundle that fails to load is explained, and the light content stays", async ({ page, blog, errors }) => {
  await page.route("**/incident_bg.wasm", (route) => route.abort());
  await page.goto(
    blog.servePost(
      `${blog.scriptTag}<partition-lab><p>A picture instead.</p></partition-lab><partition-lab id="good" figure="remap"></partition-lab>`,
    ),
  );
  await expect(page.getByRole("alert")).toContainText("incident_bg.wasm could not be fetched");
  await expect(page.getByText("A picture instead.")).toBeVisible();
  await waitForFigure(page, "#good");
  expect(errors.splice(0)).toEqual([expect.stringContaining("ERR_FAILED")]);
});

test("attributes change while it runs, and a bad one keeps the reader's place", async ({ page, blog }) => {
  await page.goto(blog.servePost(`${blog.scriptTag}<partition-lab step="resize"></partition-lab>`));
  const figure = await waitForFigure(page);
  await getButton(figure, "Next").click();
  await set(figure, "to", "12");
  await expect(figure).toContainText("50% of keys move");
  await set(figure, "from", "24");
  await expect(figure.getByRole("alert")).toContainText("12 would not be an increase");
  await expect(figure).toContainText("50% of keys move");
  await set(figure, "to", "25");
  await expect(figure).toContainText("96% of keys move");
  await expect(figure.getByRole("alert")).toHaveCount(0);

  await set(figure, "step", "resize");
  await set(figure, "steps", "resize..moved");
  await expect(figure).toContainText("1 of 2");
  await set(figure, "controls", "none");
  await expect(getButton(figure, "Next")).toBeHidden();
  await set(figure, "theme", "dark");
  await expect(figure.locator(".pl-root")).toHaveCSS("background-color", "rgb(27, 31, 38)");
});

test("methods act at once, and events follow", async ({ page, blog }) => {
  await page.goto(blog.servePost(`${blog.scriptTag}<partition-lab></partition-lab>`));
  const log = await (
    await waitForFigure(page)
  ).evaluate(async (figure) => {
    const log = [];
    document.addEventListener("partition-lab-change", ({ detail }) => log.push(`event ${detail.step}`));
    const moved = figure.seek("refused");
    log.push(`now ${figure.state.step}`);
    await moved;
    await figure.back();
    await figure.seek("nowhere").catch((error) => log.push(error.message.slice(0, 39)));
    return log;
  });
  expect(log).toEqual(["now refused", "event refused", "event moved", "step: there is no step called “nowhere”"]);
});

test("an author's scenario works inline, by src and as a property, and its captions stay text", async ({
  page,
  blog,
}) => {
  blog.serveFile("story.json", JSON.stringify(STORY));
  const inline = `<partition-lab><script type="application/json">${JSON.stringify(STORY)}</script></partition-lab>`;
  const property = `<partition-lab id="late"></partition-lab><script>late.scenario = ${JSON.stringify(STORY)}</script>`;
  await page.goto(
    blog.servePost(`${blog.scriptTag}${inline}<partition-lab src="story.json"></partition-lab>${property}`),
  );
  await loadAllFigures(page);
  for (const figure of await page.locator("partition-lab").all()) {
    await expect(figure.locator(".pl-caption")).toHaveText("<img src=x onerror=alert(1)> at offset 0");
    await expect(figure.locator(".pl-title b")).toHaveText("<b>One</b>");
    await getButton(figure, "Next").click();
    await expect(figure.locator(".pl-caption")).toHaveText("Now 9.");
  }
  await getButton(page, "Settings").first().click();
  await page.getByRole("link", { name: "Open in the sandbox" }).click();
  await expect(page.locator("partition-lab[figure=sandbox][ready]")).toContainText("order-7");
});

test("the script can be included twice, and a moved figure keeps its state", async ({ page, blog }) => {
  await page.goto(
    blog.servePost(`${blog.scriptTag}${blog.scriptTag.replace('.js"', '.js?again"')}<partition-lab></partition-lab>`),
  );
  const figure = await waitForFigure(page);
  await getButton(figure, "Next").click();
  await figure.evaluate((element) => document.querySelector("#after").after(element));
  await getButton(figure, "Next").click();
  expect(await state(figure)).toMatchObject({ number: 3 });
});

test("React mounts, updates and unmounts it", async ({ page, blog }) => {
  const contents = `
    import { StrictMode, useState } from "react";
    import { createRoot } from "react-dom/client";
    function App() {
      const [shown, show] = useState(true), [to, setTo] = useState(24);
      return <><button onClick={() => show(!shown)}>Toggle</button><button onClick={() => setTo(12)}>Halve</button>
        {shown && <partition-lab step="moved" to={to} follow="order-7"><p>Loading</p></partition-lab>}</>;
    }
    createRoot(document.querySelector("#app")).render(<StrictMode><App /></StrictMode>);`;
  const stdin = { contents, loader: "jsx", resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  blog.serveFile("app.js", buildSync({ stdin, bundle: true, jsx: "automatic", write: false }).outputFiles[0].text);
  await page.goto(blog.servePost(`${blog.scriptTag}<div id="app"></div><script src="app.js"></script>`));

  await expect(await waitForFigure(page)).toContainText("75% of keys move");
  await expect(page.getByRole("textbox", { name: "Key to follow" })).toHaveValue("order-7");
  await getButton(page, "Halve").click();
  await expect(page.locator("partition-lab")).toContainText("50% of keys move");
  const first = await page.locator("partition-lab").elementHandle();
  await getButton(page, "Toggle").click();
  expect(await first.evaluate((element) => [element.state, element.hasAttribute("ready")])).toEqual([null, false]);
  await getButton(page, "Toggle").click();
  await expect(await waitForFigure(page)).toContainText("50% of keys move");
});

test("the frame takes the same settings and reports its height", async ({ page, blog, site }) => {
  const listen = `<script>addEventListener("message", ({ data }) => data.type === "partition-lab-height" && (frame.height = data.height))</script>`;
  await page.goto(
    blog.servePost(
      `${listen}<iframe id="frame" title="Figure" width="680" height="50" src="${site.url}frame.html?to=12&step=moved&utm_source=x"></iframe>`,
    ),
  );
  const frame = page.frameLocator("iframe");
  await expect(frame.locator("partition-lab")).toContainText("50% of keys move");
  const figure = frame.locator("partition-lab");
  const measureHeight = async () => String(Math.ceil((await figure.boundingBox()).height));
  const initialHeight = await measureHeight();
  await expect(page.locator("iframe")).toHaveAttribute("height", initialHeight);
  await expect(frame.getByRole("alert")).toHaveCount(0);
  await set(figure, "controls", "none");
  await expect(page.locator("iframe")).not.toHaveAttribute("height", initialHeight);
  await expect(page.locator("iframe")).toHaveAttribute("height", await measureHeight());

  await page.goto(`${site.url}frame.html?theme=light`);
  await expect(page.locator("html")).toHaveCSS("color-scheme", "light");

  await page.goto(`${site.url}frame.html?onfocusin=x&style=y`);
  await expect(page.getByRole("alert")).toContainText(["“onfocusin”", "“style”"]);
  expect(await (await waitForFigure(page)).evaluate((figure) => figure.getAttributeNames())).toEqual([
    "loading",
    "ready",
  ]);
});

test("a step is saved as a picture of itself", async ({ page }) => {
  await page.goto("index.html#step=refused");
  const figure = await waitForFigure(page);
  await getButton(figure, "Settings").click();
  const saving = page.waitForEvent("download");
  await getButton(figure, "Save this step as a picture").click();
  expect((await saving).suggestedFilename()).toBe("partition-lab-refused.png");

  const { width, rejected } = await figure.evaluate(async (element) => {
    const image = await createImageBitmap(await element.picture());
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
    return {
      width: image.width / element.offsetWidth,
      rejected: pixels.filter((pixel) => pixel === 0xff083cb1).length,
    };
  });
  expect(width).toBe(2);
  expect(rejected).toBeGreaterThan(1000);
});
