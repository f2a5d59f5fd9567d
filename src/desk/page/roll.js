// The list of students, and the search. Only the rows in view exist, so a large class costs no more than a small one.

import { ask } from "./api.js";
import { $, button, field, fill, h, points } from "./dom.js";
import { wordsOf } from "./marking.js";
import { go } from "./moving.js";
import { announce, drawOn, isAwaited, nameOf, state, tasksOf } from "./state.js";

const ROW_PX = 30;
const view = $("roll-view");

/** @param {Student} student @returns {[string, string]} */
function standing(student) {
  if (student.decisions.length > 0) return ["decide", "has something to decide"];
  if (student.works.every((work) => !work.uploaded && !work.isSet)) return ["absent", "handed in nothing"];
  const tasks =
    state.order === "check" && state.task.check >= 0
      ? [{ ...state.task, student: student.index }]
      : tasksOf(student.index);
  return tasks.some(isAwaited) ? ["awaited", "not marked yet"] : ["done", "marked"];
}

function draw() {
  const first = Math.floor(view.scrollTop / ROW_PX);
  const rows = state.listed.slice(first, first + Math.ceil(view.clientHeight / ROW_PX) + 1).map((index, place) => {
    const student = state.students[index];
    const [kind, words] = standing(student);
    const label = [
      h("i", `dot ${kind}`),
      h("span", "", nameOf(student)),
      h("small", "", student.total === null ? "" : points(student.total)),
    ];
    const row = button(
      label,
      () => go({ ...state.task, student: index }),
      index === state.task.student ? "chosen" : "",
      `${student.label}: ${words}`,
    );
    row.tabIndex = -1;
    row.style.top = `${(first + place) * ROW_PX}px`;
    return row;
  });
  $("roll-rows").style.height = `${state.listed.length * ROW_PX}px`;
  fill($("roll-rows"), rows, state.listed.length === 0 && h("p", "empty", "Nobody matches."));
}

function follow() {
  const top = state.listed.indexOf(state.task.student) * ROW_PX;
  if (top >= 0 && (top < view.scrollTop || top + 2 * ROW_PX > view.scrollTop + view.clientHeight))
    view.scrollTop = top - view.clientHeight / 3;
}

async function search() {
  const words = field("search").value.trim().toLowerCase();
  const inCode = new Set(words.length > 1 ? await ask("search", words).catch(() => []) : []);
  if (words !== field("search").value.trim().toLowerCase()) return;
  const texts = (/** @type {Student} */ { label, name, rows }) => [label, name ?? "", ...rows.map(wordsOf)];
  const fits = (/** @type {Student} */ student) =>
    !words || inCode.has(student.index) || texts(student).some((text) => text.toLowerCase().includes(words));
  state.listed = state.students.filter(fits).map((student) => student.index);
  announce("list");
}

drawOn(["task", "list"], follow);
drawOn(["task", "list", "marks"], draw);
view.addEventListener("scroll", draw);
window.addEventListener("resize", draw);
$("search").addEventListener("input", search);
$("search").addEventListener("keydown", async (event) => {
  if (event.key === "Escape") field("search").value = "";
  else if (event.key !== "Enter") return;
  $("search").blur();
  await search();
  if (event.key === "Enter" && state.listed.length > 0) go({ ...state.task, student: state.listed[0] });
});
$("order").addEventListener("change", () => {
  state.order = field("order").value === "check" ? "check" : "student";
  $("order").blur();
  announce("task");
});
