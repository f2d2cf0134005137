// The <partition-lab> element. It loads a figure's bundle near the viewport and performs the figure's effects.
// It reads attributes and emits events; the page owns the URL and storage.

import { RESTART_ATTRIBUTES, isSetting, readAttributeList, readScenario } from "./element/attributes.js";
import {
  createAlert,
  copyText,
  downloadBlob,
  guardDoubleClicks,
  observeTones,
  toggleFullScreen,
} from "./element/effects.js";
import { IS_SERVED_FROM_SITE, findBundleName, loadBundle, loadStyles } from "./element/load.js";
import { synchroniseMarkers } from "./element/motion.js";
import { animateTransitions } from "./element/transitions.js";

/**
 * The state of a figure.
 * @typedef {object} State
 * @property {string} [step] The step's stable name, if the figure has steps.
 * @property {number} [number] The step's number, from 1.
 * @property {number} [total] How many steps there are.
 * @property {boolean} [playing]
 * @property {Record<string, string>} settings The non-default attributes that reproduce this state.
 */

/** The distance from the viewport at which a figure starts to load. */
const LOAD_MARGIN = "600px";

/** Styles for a figure that is loading or failed to load. They reserve the incident's known height. */
const HOST_STYLE = `
:host { display: block }
:host(:is([figure="incident"], :not([figure])):not([ready], [controls], [steps], [src], [scenario])) { min-height: 600px }
:host([hidden]) { display: none }
:host > .pl-alert { all: initial; display: block; margin: 0 0 8px; padding: 12px; border: 2px solid #b3400a; border-radius: 8px;
  background: #fff3ec; color: #1c2026; font: 15px/1.4 system-ui, sans-serif; overflow-wrap: anywhere }`;

/** Hides links to the site's pages in a bundled app, which does not include them. */
const NO_SITE_STYLE = `[target="_top"], .pl-needs-site { display: none !important }`;

/** @type {CSSStyleSheet | undefined} */
let hostSheet;

// A server has no `HTMLElement`, and importing this module there must not throw.
const Base = globalThis.HTMLElement ?? /** @type {typeof HTMLElement} */ (/** @type {unknown} */ (Object));

/**
 * A live figure about Kafka partitioning.
 *
 * @tagname partition-lab
 * @attr {string} figure - Which figure; `incident` by default.
 * @attr {number} from - The partition count before the resize.
 * @attr {number} to - The partition count after it.
 * @attr {string} client - The producer's library; `java` by default.
 * @attr {string} key - The key to follow.
 * @attr {string} follow - The same as `key`, for React.
 * @attr {string} step - A step's name, or its number from 1.
 * @attr {string} steps - A range of steps, as `first..last`.
 * @attr {"all" | "steps" | "none"} controls - Which controls to show.
 * @attr {"auto" | "page" | "light" | "dark"} theme - The colour scheme.
 * @attr {string} highlight - A part to outline.
 * @attr {string} src - The address of a scenario.
 * @attr {string} scenario - A scenario, as JSON.
 * @attr {"lazy" | "eager"} loading - Whether to wait until the figure nears the screen.
 * @attr {boolean} ready - Set by the element once it is live.
 * @fires {CustomEvent<State>} partition-lab-ready - The figure is live.
 * @fires {CustomEvent<State>} partition-lab-change - Its step or settings changed.
 * @fires {CustomEvent<{ message: string }>} partition-lab-error - It could not be loaded.
 * @fires {CustomEvent<{ kind: string, name: string, text: string }>} partition-lab-signal - It asks the page for something, such as storage.
 * @slot - Shown until the figure is ready, and if it cannot be loaded.
 * @cssprop --partition-lab-background - The background colour.
 * @cssprop --partition-lab-text - The text colour.
 * @cssprop --partition-lab-followed - The followed key.
 * @cssprop --partition-lab-accepted - Good outcomes.
 * @cssprop --partition-lab-rejected - Bad outcomes.
 * @cssprop --partition-lab-font - The font family.
 */
export class PartitionLab extends Base {
  #shadow = this.attachShadow({ mode: "open" });
  #root = Object.assign(document.createElement("div"), { className: "pl-root" });
  #attributeObserver = new MutationObserver((records) => this.#handleAttributeChanges(records));
  /** @type {IntersectionObserver[]} */
  #viewportObservers = [];
  /** @type {import("./element/types.js").MountedFigure | undefined} */
  #figure;
  /** @type {Promise<void> | undefined} */
  #openPromise;
  /** Incremented by `#close`, so that a stale load can be detected. */
  #generation = 0;
  /** @type {object | string | undefined} */
  #scenario;
  #isVisible = false;
  /** @type {number | undefined} */
  #tickDelayMs;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** The JSON of the state in the last event. */
  #lastStateJson = "";
  /** @type {(() => void)[]} */
  #renderResolvers = [];

  constructor() {
    super();
    if (!hostSheet)
      (hostSheet = new CSSStyleSheet()).replaceSync(IS_SERVED_FROM_SITE ? HOST_STYLE : HOST_STYLE + NO_SITE_STYLE);
    this.#shadow.adoptedStyleSheets = [hostSheet];
    this.#shadow.append(document.createElement("slot"));
    observeTones(this.#root, (tone) => (this.#root.dataset.highlight = tone || (this.getAttribute("highlight") ?? "")));
    guardDoubleClicks(this.#root);
    // A scenario that was set before this class was defined would hide the accessor.
    if (Object.hasOwn(this, "scenario")) {
      this.#scenario = this.scenario;
      Reflect.deleteProperty(this, "scenario");
    }
  }

  connectedCallback() {
    if (this.#viewportObservers.length) return;
    /** @param {IntersectionObserverEntry[]} entries */
    const isIntersecting = (entries) => entries[entries.length - 1].isIntersecting;
    this.#viewportObservers = [
      new IntersectionObserver((entries) => isIntersecting(entries) && this.#start(), { rootMargin: LOAD_MARGIN }),
      new IntersectionObserver((entries) => {
        this.#isVisible = isIntersecting(entries);
        this.#scheduleTick();
      }),
    ];
    for (const observer of this.#viewportObservers) observer.observe(this);
    this.#attributeObserver.observe(this, { attributes: true });
    document.addEventListener("visibilitychange", this.#scheduleTick);
    if (this.getAttribute("loading") === "eager") queueMicrotask(() => this.#start());
  }

  disconnectedCallback() {
    // A move is a removal and an insertion in one task, and should keep the figure.
    queueMicrotask(() => {
      if (this.isConnected) return;
      for (const observer of [this.#attributeObserver, ...this.#viewportObservers.splice(0)]) observer.disconnect();
      document.removeEventListener("visibilitychange", this.#scheduleTick);
      this.#close();
    });
  }

  /** The figure's own scenario, as an object or as JSON text. It takes precedence over `src` and an inline scenario. */
  get scenario() {
    return this.#scenario;
  }

  set scenario(scenario) {
    this.#scenario = scenario;
    this.#restart();
  }

  /**
   * The current state, or null until it is ready.
   * @returns {State | null}
   */
  get state() {
    if (!this.#figure) return null;
    const [step, number, total, playing] = this.#figure.progress();
    const list = this.#figure.settings();
    const settings = Object.fromEntries(list.flatMap((name, index) => (index % 2 ? [] : [[name, list[index + 1]]])));
    return step === undefined ? { settings } : { step, number, total, playing, settings };
  }

  /**
   * Loads the figure now, even off screen. Rejects if it cannot be loaded.
   * @returns {Promise<void>}
   */
  async load() {
    for (let generation = -1; generation !== this.#generation;) {
      if (!this.isConnected) throw new Error("the figure is not in a page");
      generation = this.#generation;
      await (this.#openPromise ??= this.#open());
    }
  }

  /** Goes to the next step. Like the other methods, it acts at once on a ready figure, and otherwise loads it first. */
  next() {
    return this.call("next");
  }

  /** Goes to the step before. */
  back() {
    return this.call("back");
  }

  /**
   * Goes to a step.
   * @param {string | number} step Its name, or its number from 1.
   */
  seek(step) {
    return this.call("seek", String(step));
  }

  /** Advances at reading speed while the figure is on screen. */
  play() {
    return this.call("play");
  }

  /** Stops playing. */
  pause() {
    return this.call("pause");
  }

  /**
   * Calls a method of the figure by name. A page also uses this to respond to a `partition-lab-signal`.
   * @param {string} method
   * @param {string} [argument]
   * @returns {Promise<void>}
   */
  async call(method, argument = "") {
    this.#handleAttributeChanges(this.#attributeObserver.takeRecords());
    if (!this.#figure) await this.load();
    this.#figure?.call(method, argument);
    if (!this.#figure) return;
    // A delay of 0 means incremental work is pending. Resolve after its last render.
    do await this.#waitForRender();
    while (this.#tickDelayMs === 0);
  }

  /**
   * Renders the figure without its controls as a PNG at twice its size.
   * @returns {Promise<Blob>}
   */
  async picture() {
    const [{ renderPicture }] = await Promise.all([import("./element/picture.js"), this.load()]);
    // A step that has just begun does not show its outcome yet. A figure without steps rejects the call.
    await this.call("finish").catch(() => {});
    return renderPicture(this.#root, this.#shadow.adoptedStyleSheets);
  }

  /** @returns {Promise<void>} */
  #waitForRender() {
    return new Promise((resolve) => this.#renderResolvers.push(resolve));
  }

  #start() {
    // `#open` has already displayed the error.
    this.load().catch(() => {});
  }

  #restart() {
    if (!this.#openPromise) return;
    this.#close();
    this.#start();
  }

  async #open() {
    const generation = this.#generation;
    try {
      const pendingScenario = readScenario(this, this.#scenario);
      const requestedName = this.getAttribute("figure") ?? "incident";
      const name = pendingScenario !== null && requestedName === "incident" ? "lesson" : requestedName;
      const bundle = Promise.resolve(name).then(findBundleName);
      const [scenario, { MountedFigure }, sheets] = await Promise.all([
        pendingScenario,
        bundle.then(loadBundle),
        bundle.then(loadStyles),
      ]);
      if (generation !== this.#generation) return;

      this.#attributeObserver.takeRecords();
      const attributes = [...readAttributeList(this, this.getAttributeNames().filter(isSetting)), "scenario", scenario];
      const body = Object.assign(document.createElement("div"), { className: "pl-body" });
      this.#shadow.adoptedStyleSheets = [this.#shadow.adoptedStyleSheets[0], ...sheets];
      this.#syncRootDataset();
      this.#root.replaceChildren(body);
      this.#figure = new MountedFigure(name, body, attributes, {
        onRender: (delayMs) => generation === this.#generation && this.#handleRender(delayMs),
        onSignal: (kind, name, text) => generation === this.#generation && this.#handleSignal(kind, name, text),
      });
      await this.#waitForRender();
    } catch (error) {
      if (generation !== this.#generation) return;
      const message = `This figure could not start: ${/** @type {Error} */ (error).message}.`;
      this.#shadow.replaceChildren(createAlert(message), document.createElement("slot"));
      this.#emitEvent("error", { message });
      throw error;
    }
  }

  #close() {
    this.#generation++;
    for (const resolve of this.#renderResolvers.splice(0)) resolve();
    this.#figure?.destroy();
    this.#figure = this.#openPromise = this.#tickDelayMs = undefined;
    this.#scheduleTick();
    // Yew never releases its root node, so detach it to let this element be garbage-collected.
    this.#root.replaceChildren();
    this.#shadow.replaceChildren(document.createElement("slot"));
    this.removeAttribute("ready");
  }

  /** @param {MutationRecord[]} records */
  #handleAttributeChanges(records) {
    const names = new Set(records.map((record) => record.attributeName ?? ""));
    if (RESTART_ATTRIBUTES.some((name) => names.has(name))) return this.#restart();
    const settings = [...names].filter(isSetting);
    if (!settings.length) return;
    this.#syncRootDataset();
    this.#figure?.configure(readAttributeList(this, settings));
  }

  /** Copies the attributes that the styles select on to the root. */
  #syncRootDataset() {
    for (const name of ["theme", "controls", "highlight"]) this.#root.dataset[name] = this.getAttribute(name) ?? "";
  }

  /** @param {number | undefined} delayMs */
  #handleRender(delayMs) {
    for (const resolve of this.#renderResolvers.splice(0)) resolve();
    const previousJson = this.#lastStateJson;
    const { state } = this;
    this.#lastStateJson = JSON.stringify(state);
    if (delayMs !== this.#tickDelayMs || this.#lastStateJson !== previousJson || !this.#timer) {
      this.#tickDelayMs = delayMs;
      this.#scheduleTick();
    }
    if (!this.#root.parentNode) {
      this.#shadow.replaceChildren(this.#root);
      this.setAttribute("ready", "");
      this.#emitEvent("ready", state);
    } else {
      animateTransitions(this.#root);
      if (this.#lastStateJson !== previousJson) this.#emitEvent("change", state);
    }
    if (this.#isVisible) synchroniseMarkers(this.#root);
  }

  #scheduleTick = () => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    // Incremental work (a delay of 0) continues off screen, so that printing shows its result.
    if (this.#tickDelayMs === undefined || (this.#tickDelayMs > 0 && (!this.#isVisible || document.hidden))) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#figure?.tick();
    }, this.#tickDelayMs);
  };

  /**
   * @param {string} kind
   * @param {string} name
   * @param {string} text
   */
  #handleSignal(kind, name, text) {
    if (kind === "copy") copyText(text);
    else if (kind === "download") downloadBlob(name, new Blob([text]));
    else if (kind === "focus") this.#focusPart(name);
    else if (kind === "full-screen") toggleFullScreen(this.#root);
    else if (kind === "picture")
      this.picture().then(
        (blob) => downloadBlob(name, blob),
        (error) => this.#root.append(createAlert(error.message)),
      );
    else this.#emitEvent("signal", { kind, name, text });
  }

  /** @param {string} name */
  #focusPart(name) {
    const part = /** @type {HTMLElement | null} */ (this.#root.querySelector(`[data-focus="${name}"]`));
    part?.focus();
    // Scroll an interview's newest reply to the top, so that the content after it is visible.
    if (name === "latest") part?.scrollIntoView({ block: "start" });
  }

  /**
   * @param {string} type
   * @param {unknown} detail
   */
  #emitEvent(type, detail) {
    this.dispatchEvent(new CustomEvent(`partition-lab-${type}`, { detail, bubbles: true, composed: true }));
  }
}

if (globalThis.customElements && !customElements.get("partition-lab"))
  customElements.define("partition-lab", PartitionLab);
