// What only the teacher can settle, and the exceptions that they can make for anyone.

import { $, button, entry, fill, h } from "./dom.js";
import { explain, giving, set } from "./marking.js";
import { current, desk, drawOn, state } from "./state.js";

/** @type {Record<string, [string, string]>} A label, and an example. */
const FIELDS = {
  set_score: ["Score", "in place of ojgrade's"],
  due: ["Extension", "2d, 36h or 2026-03-05"],
  submitted: ["Handed in", "2026-03-02 21:15"],
};
let isUnfolded = false;

/** @param {import("./marking.js").Setting} setting @param {string} where */
function settingField(setting, where) {
  const [student, [label, example]] = [state.task.student, FIELDS[setting.column]];
  const given = giving(student, setting).find((row) => row.mine)?.cells[setting.column] ?? "";
  const name = `${student} ${where} ${setting.column} ${setting.problem}`;
  return h(
    "label",
    "setting",
    label,
    entry(name, label, given, (text) => set(student, setting, text), example),
  );
}

/** @param {Wanted} wanted */
function remedy({ kind: column, problem, check }) {
  const [student, setting] = [state.task.student, { column, problem: problem || undefined, check: check || undefined }];
  if (column === "set_passed") {
    return h(
      "div",
      "choices",
      button(`${check} passes`, () => set(student, setting, "yes")),
      button("It fails", () => set(student, setting, "no")),
    );
  }
  const missing =
    column === "set_score" && button("Count as not handed in", () => set(student, setting, "missing"), "link");
  return h("div", "", settingField(setting, "decision"), missing);
}

function exceptions() {
  const { student, problem } = state.task;
  const score = { column: "set_score", problem: desk.problems[problem].name };
  const given = giving(student, score).find((row) => row.mine);
  const reason =
    given &&
    entry(
      `${student} reason`,
      "Reason",
      given.cells.comment ?? "",
      (text) => explain(student, score, text),
      "the student reads this",
    );
  const details = h(
    "details",
    { open: isUnfolded },
    h("summary", "", desk.hasDeadline ? "Change the score, or give an extension" : "Change the score"),
    settingField(score, "exception"),
    reason && h("label", "setting", "Reason", reason),
    desk.hasDeadline && ["due", "submitted"].map((column) => settingField({ column }, "exception")),
  );
  details.addEventListener("toggle", () => (isUnfolded = details.open));
  return details;
}

drawOn(["task", "marks"], () => {
  const isShown = state.screen === "mark";
  const box = (/** @type {Decision} */ decision) =>
    h(
      "div",
      "decision",
      h("b", "", decision.kind),
      h("p", "", decision.what),
      decision.remedy ? h("small", "", decision.remedy) : null,
      decision.wanted.map(remedy),
    );
  fill($("decisions"), isShown && current().decisions.map(box));
  fill($("exceptions"), isShown && exceptions());
});
