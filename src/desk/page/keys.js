// The keyboard, and the list that explains it.

import { take } from "./bank.js";
import { moveCursor, point } from "./code.js";
import { $, button, fill, h, kbd } from "./dom.js";
import { confirmGroup, moveGroupCursor, openOwnGroup, otherGroup } from "./groups.js";
import { arrived, go, isMoving, neighbour, nextAwaited, otherCheck, showScreen } from "./moving.js";
import { done, mark } from "./rubric.js";
import { undo } from "./saving.js";
import { state } from "./state.js";
import { foldFailures, nextFile } from "./student.js";

const help = /** @type {HTMLDialogElement} */ ($("help"));
/** @param {Task | undefined} task */
const goIfAny = (task) => task && go(task);
const focusPoints = () =>
  /** @type {HTMLInputElement | null} */ (document.querySelector(".check.chosen input"))?.select();
const write = () => $("words").focus();

/** @typedef {(key: string) => unknown} Action */
/** @type {{ keys: string[], shown?: string, does: string, any?: Action, mark?: Action, groups?: Action }[]} */
const KEYS = [
  {
    keys: [..."123456789"],
    shown: "1…9",
    does: "Give or take back a comment of the bank",
    mark: (key) => take(Number(key) - 1),
    groups: (key) => take(Number(key) - 1),
  },
  {
    keys: ["Enter"],
    does: "Finish this check, with full marks if you gave nothing, and go on",
    mark: done,
    groups: confirmGroup,
  },
  { keys: ["c"], does: "Write or find a comment. Tab goes to its points", mark: write, groups: write },
  { keys: ["m"], does: "Type the points that the check's comments start from", mark: focusPoints },
  {
    keys: [..."0123456789"].map((digit) => `Shift ${digit}`),
    shown: "Shift 0…9",
    does: "Give those points in one stroke",
    mark: (key) => mark(key.slice(-1)),
  },
  { keys: ["j", "ArrowDown"], does: "Next line", mark: () => moveCursor(1), groups: () => moveGroupCursor(1) },
  { keys: ["k", "ArrowUp"], does: "Previous line", mark: () => moveCursor(-1), groups: () => moveGroupCursor(-1) },
  {
    keys: ["Escape"],
    does: "No line: comment on the whole",
    mark: () => point(null),
    groups: () => showScreen("mark"),
  },
  {
    keys: ["n", "ArrowRight"],
    does: "Next student or group",
    mark: () => goIfAny(neighbour(1)),
    groups: () => otherGroup(1),
  },
  {
    keys: ["p", "ArrowLeft"],
    does: "Previous student or group",
    mark: () => goIfAny(neighbour(-1)),
    groups: () => otherGroup(-1),
  },
  { keys: ["."], does: "Next unmarked", any: () => goIfAny(nextAwaited(state.screen !== "mark")) },
  { keys: ["[", "]"], does: "Previous or next check", mark: (key) => go(otherCheck(key === "]" ? 1 : -1)) },
  { keys: ["f"], does: "Next file", mark: nextFile },
  { keys: ["x"], does: "Fold or unfold the failing case", mark: foldFailures },
  { keys: ["g"], does: "Those with the same mistake", mark: openOwnGroup, groups: () => showScreen("mark") },
  { keys: ["/"], does: "Search names, code and comments", mark: () => $("search").focus() },
  { keys: ["u"], does: "Undo", any: () => undo(go) },
  { keys: ["?"], does: "This list", any: () => help.showModal() },
];

/** @param {KeyboardEvent} event */
function nameOfKey({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  if (ctrlKey !== altKey || metaKey) return key === "z" && !altKey && !shiftKey ? "u" : "";
  // Digits go by their place, since some layouts have them under Shift. Others have `/` there.
  if (!code.startsWith("Digit") || "/[]?".includes(key)) return key;
  return `${shiftKey ? "Shift " : ""}${code.slice(-1)}`;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const isTaken =
    target instanceof Element &&
    (target.matches("input:not([type=checkbox]), textarea, select") ||
      (event.key === "Enter" && target.matches("button, summary")));
  const key = nameOfKey(event);
  const binding = KEYS.find(({ keys }) => keys.includes(key));
  // A key that is held down may move, but never marks.
  if (!binding || isTaken || help.open || (event.repeat && !/^(Arrow.*|[jknp])$/.test(key))) return;
  const act = () => (binding.any ?? (state.screen === "finish" ? undefined : binding[state.screen]))?.(key);
  if (state.screen !== "finish" || binding.any) event.preventDefault();
  whenArrived(act);
});

/** A key is for the student that the marker has just asked for. @param {() => unknown} act */
function whenArrived(act) {
  if (isMoving()) arrived().then(() => whenArrived(act));
  else act();
}

/** @type {Record<string, string>} */
const SIGNS = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
const rows = KEYS.map(({ keys, shown, does }) =>
  h(
    "tr",
    "",
    h(
      "td",
      "",
      (shown ? [shown] : keys).map((key) => kbd(SIGNS[key] ?? key)),
    ),
    h("td", "", does),
  ),
);
fill(
  help,
  h("h2", "", "Keys"),
  h("table", "", rows),
  button("Close", () => help.close()),
);
$("help-button").addEventListener("click", () => ($("help-button").blur(), help.showModal()));
$("undo").addEventListener("click", () => ($("undo").blur(), undo(go)));
