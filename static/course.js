// Connects course progress to localStorage and the page. The rules are in core/src/practice/course_progress.rs.

import { loadBundle } from "./element/load.js";

/** @typedef {import("./bundles/course.js").StoredProgress} Progress */

const STORAGE_KEY = "partition-lab:course";

const bundle = /** @type {unknown} */ (await loadBundle("course"));
const { StoredProgress } = /** @type {typeof import("./bundles/course.js")} */ (bundle);

/** @returns {{ progress?: Progress, error?: string }} */
function loadProgress() {
  let stored;
  try {
    stored = localStorage.getItem(STORAGE_KEY);
  } catch {
    return { error: "This browser blocks storage, so your progress cannot be kept." };
  }
  try {
    return { progress: new StoredProgress(stored) };
  } catch (error) {
    return { error: /** @type {Error} */ (error).message };
  }
}

/**
 * Applies `update` to the value that is stored now, so that another tab's entries are kept.
 * @param {(progress: Progress) => string | undefined} update Returns the text to store, if it changed.
 * @returns {string | undefined} An error message, if the update was not stored.
 */
function updateProgress(update) {
  const { progress, error } = loadProgress();
  const text = progress && update(progress);
  try {
    if (text) localStorage.setItem(STORAGE_KEY, text);
    return error;
  } catch {
    return "This browser’s storage is full or blocked, so your progress cannot be kept.";
  }
}

function renderMap() {
  const status = document.querySelector(".course-progress span");
  if (!status) return;
  const { progress, error } = loadProgress();
  for (const item of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".course-map li"))) {
    const { lesson = "", tasks = "" } = item.dataset;
    const [isDone, label] = progress?.computeStatus(lesson, tasks) ?? [false, ""];
    item.toggleAttribute("data-done", isDone);
    item.querySelector("em")?.replaceChildren(label);
  }
  const doneCount = document.querySelectorAll(".course-map [data-done]").length;
  status.textContent = error ?? (doneCount ? `You have finished ${doneCount}.` : "");
  document.querySelector(".forget")?.toggleAttribute("hidden", progress?.isEmpty ?? false);
}

/** @param {EventTarget | null} target */
function restoreTasks(target) {
  const figure = /** @type {import("./partition-lab.js").PartitionLab} */ (target);
  const { progress } = loadProgress();
  if (progress && figure.shadowRoot?.querySelector(".pl-tasks")) figure.call("done", progress.completedTasks);
}

function renderProgress() {
  renderMap();
  document.querySelectorAll("partition-lab[ready]").forEach(restoreTasks);
}

document.addEventListener("partition-lab-ready", ({ target }) => restoreTasks(target));
document.addEventListener("partition-lab-signal", (event) => {
  const { kind, name } = /** @type {CustomEvent} */ (event).detail;
  const error = kind === "task" && updateProgress((progress) => progress.completeTask(name));
  if (!error || document.querySelector(".not-kept")) return;
  const properties = { className: "not-kept", role: "status", textContent: error };
  /** @type {Element} */ (event.target).after(Object.assign(document.createElement("p"), properties));
});

document.querySelector(".forget")?.addEventListener("click", () => {
  if (!confirm("Forget which lessons and tasks you have done?")) return;
  try {
    localStorage.removeItem(STORAGE_KEY);
  } finally {
    renderMap();
  }
});

const lessonEnd = /** @type {HTMLElement | null} */ (document.querySelector(".way-on"));
if (lessonEnd) {
  const { lesson = "" } = lessonEnd.dataset;
  new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) updateProgress((progress) => progress.markRead(lesson));
  }).observe(lessonEnd);
}

addEventListener("storage", renderProgress);
// Also fires when the page is restored from the back/forward cache.
addEventListener("pageshow", renderProgress);
renderProgress();
