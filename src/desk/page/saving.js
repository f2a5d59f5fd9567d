// Sends changes one at a time, and says of each whether it is on the disk.

import { ask, reason } from "./api.js";
import { $, button, counted, fill, h } from "./dom.js";
import { adopt, desk, drawOn, state } from "./state.js";

/** @typedef {{ label: string, make: () => Change | null, saved?: () => void, isUndo?: boolean }} Job */

const LOOK_EVERY_MS = 2000;
/** @type {Job[]} */
const queue = [];
/** @type {{ label: string, change: Change, task: Task }[]} */
const history = [];
/** Why the first job failed. Those behind it wait, since they may build on it. */
let failure = "";
let absence = "";
let last = "";
/** @type {Promise<void> | null} */
let sending = null;

/**
 * @param {string} label
 * @param {() => Change | null} make It is called when all earlier changes are saved.
 */
export function save(label, make) {
  const task = state.task;
  /** @type {Change | null} */
  let change = null;
  enqueue({ label, make: () => (change = make()), saved: () => change && history.push({ label, change, task }) });
}

/** @param {(task: Task) => void} show Goes to where the change was made. */
export function undo(show) {
  const make = () => {
    const change = history.at(-1)?.change;
    if (!change) return null;
    const rows = change.rows.map(({ student, from, to }) => ({ student, from: to, to: from }));
    // A new comment stays in the bank, where others may have used it by now.
    const comment = change.comment?.from ? { from: change.comment.to, to: change.comment.from } : undefined;
    return { rows, comment };
  };
  const saved = () => {
    const undone = history.pop();
    last = undone ? `Undone: ${undone.label}` : "Nothing to undo";
    if (undone && state.screen === "mark") show(undone.task);
  };
  enqueue({ label: "undo", make, saved, isUndo: true });
}

/** Whether all is saved, once that is known. */
export const settled = async () => (await sending, queue.length === 0);

/** @param {Job} job */
function enqueue(job) {
  queue.push(job);
  if (!failure) send();
  draw();
}

function send() {
  failure = "";
  sending ??= Promise.resolve().then(drain);
  draw();
}

async function drain() {
  const job = queue[0];
  try {
    const change = job.make();
    if (change && (change.rows.length > 0 || change.comment)) {
      adopt(await ask("change", { revision: state.revision, ...change }));
      last = `Saved: ${job.label}`;
      job.saved?.();
    } else if (job.isUndo) {
      job.saved?.();
    } else if (change) {
      last = `Nothing to change: ${job.label}`;
    }
    queue.shift();
  } catch (error) {
    failure = reason(error);
    await look();
  }
  if (queue.length > 0 && !failure) return drain();
  sending = null;
  return draw();
}

/** Takes in what other tabs, markers and programs have written. */
async function look() {
  try {
    const marks = await ask(`marks/${state.revision}`);
    absence = "";
    // What is being typed is to replace the mark that the marker saw, and no later one.
    const active = document.activeElement;
    const isTyping = active instanceof HTMLInputElement && active.name && active.value !== active.defaultValue;
    if (failure || !(sending || isTyping)) adopt(marks);
  } catch (error) {
    absence = reason(error);
  }
  draw();
}

function discard() {
  // What cannot be undone must not stand in the way of all before it.
  if (queue[0]?.isUndo) history.pop();
  queue.length = 0;
  [failure, last] = ["", ""];
  draw();
}

let shown = "";

function draw() {
  const kind = failure ? "unsaved" : queue.length > 0 ? "saving" : "saved";
  const words = { unsaved: `${counted(queue.length, "change")} not saved`, saving: "Saving…", saved: last };
  $("status").className = kind;
  $("status").textContent = words[kind] || `Marks go to ${desk.ownFile}`;
  const now = JSON.stringify([failure, failure && queue.length, absence, state.trouble]);
  if (now === shown) return;
  shown = now;
  const unsaved = h(
    "p",
    "",
    h("b", "", "Not saved: "),
    `${failure}.`,
    h("small", "", queue.map((job) => job.label).join(" · ")),
  );
  fill(
    $("alerts"),
    failure ? h("div", "alert bad", unsaved, button("Try again", send, "primary"), button("Discard", discard)) : null,
    !failure && absence ? h("div", "alert bad", `Nothing can be saved: ${absence}.`) : null,
    state.trouble ? h("div", "alert", state.trouble) : null,
  );
}

drawOn(["marks"], draw);
setInterval(() => document.hidden || sending || look(), LOOK_EVERY_MS);
document.addEventListener("visibilitychange", () => document.hidden || sending || look());
window.addEventListener("beforeunload", (event) => queue.length > 0 && event.preventDefault());
