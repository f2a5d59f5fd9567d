// The screen on which all who share a mistake are marked at once.

import { ask, reason } from "./api.js";
import { codeLine } from "./code.js";
import { $, button, counted, fill, h, kbd, points } from "./dom.js";
import { finish, leftToDo, takeOut } from "./marking.js";
import { checksOf, go } from "./moving.js";
import { chip } from "./rubric.js";
import { aim, announce, desk, drawOn, isAwaited, nameOf, samePlace, state } from "./state.js";

const HEADINGS = { fix: "Same fix", cause: "Same cause", code: "Same code" };
/** What the members' place says until they are there. */
let absence = "";

/** @param {number} number */
export async function openGroup(number) {
  const group = desk.groups[number];
  state.screen = "groups";
  const mine = (state.group = { number, members: [], out: new Set(), place: group?.kind === "code" ? -1 : 0 });
  if (group && group.problem !== state.task.problem) {
    Object.assign(state, {
      task: { ...state.task, problem: group.problem, check: checksOf(group.problem)[0] },
      material: null,
    });
  }
  absence = group
    ? ""
    : "No two students have the same code or cause. Grade with --fix to find those with the same fix.";
  announce("task", "group");
  if (!group) return;
  const members = await ask(`group/${number}`).catch((error) => ((absence = reason(error)), []));
  if (state.group !== mine) return;
  state.group.members = members;
  announce("group");
  $("members").scrollTop = 0;
}

/** The present student's largest group, or else the one that was open. */
export function openOwnGroup() {
  const own = desk.groups.findIndex(
    ({ problem, members }) => problem === state.task.problem && members.includes(state.task.student),
  );
  return openGroup(own < 0 ? state.group.number : own);
}

/** @param {number} step */
export function otherGroup(step) {
  if (desk.groups[state.group.number + step]) openGroup(state.group.number + step);
}

/** @param {number} step */
export function moveGroupCursor(step) {
  state.group.place = Math.min(
    Math.max(state.group.place + step, -1),
    (state.group.members[0]?.places.length ?? 0) - 1,
  );
  announce("group");
  $("members").querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
}

const tasks = () => aim().spots.map(({ student }) => ({ ...state.task, student }));

/** Only there does the marker see every member's whole program, and so can give full marks. */
const isOfCode = () => desk.groups[state.group.number]?.kind === "code";

export function confirmGroup() {
  if (tasks().length > 0) finish(tasks(), isOfCode());
}

/** @param {Member} member */
function excerpt({ lines, places }) {
  return h(
    "div",
    "listing",
    lines.map(({ at, line }) => {
      const [element, place] = [codeLine(line, at.line), places.findIndex((own) => samePlace(own, at))];
      element.classList.toggle("cursor", place >= 0 && place === state.group.place);
      if (place >= 0)
        element.addEventListener("click", () =>
          moveGroupCursor((place === state.group.place ? -1 : place) - state.group.place),
        );
      return element;
    }),
  );
}

/** @param {Member} member @param {boolean} withCode */
function card(member, withCode) {
  const [{ out, place }, student, { problem, check }] = [state.group, state.students[member.student], state.task];
  const box = h("input", { type: "checkbox", checked: !out.has(student.index) });
  box.addEventListener("change", () => {
    if (box.checked) out.delete(student.index);
    else takeOut(problem, { student: student.index, at: member.places[place] ?? null });
    if (!box.checked) out.add(student.index);
    announce("group");
  });
  const facts = desk.problems[problem].checks[check];
  const score = student.works[problem].checks[check]?.score ?? null;
  const rows = student.rows.filter((row) => row.problem === desk.problems[problem].name && row.comment_id);
  return h(
    "article",
    out.has(student.index) ? "member out" : "member",
    h(
      "div",
      "head",
      h("label", "name", box, " ", nameOf(student)),
      facts &&
        h("small", "", score === null ? "not marked" : `${facts.name} ${points(score)} / ${points(facts.points)}`),
      button("Open", () => go({ ...state.task, student: student.index }), "link"),
    ),
    withCode && excerpt(member),
    member.after.filter(Boolean).map((code) => h("div", "note fix", h("ins", "", code))),
    rows.map((row) => chip(student.index, row, true)),
  );
}

function drawList() {
  const rows = desk.groups.flatMap((group, number) => {
    const before = desk.groups[number - 1];
    const prefix = desk.problems.length > 1 ? `${desk.problems[group.problem].name}: ` : "";
    const checks = checksOf(group.problem);
    const check = group.problem === state.task.problem ? state.task.check : checks[0];
    const waits = group.members.some((student) => isAwaited({ student, problem: group.problem, check }));
    const label = [
      check >= 0 && h("i", waits ? "dot awaited" : "dot done"),
      h("span", "", group.kind === "code" ? `as ${nameOf(state.students[group.members[0]])}` : group.title),
      h("small", "", String(group.members.length)),
    ];
    const row = button(label, () => openGroup(number), number === state.group.number ? "chosen" : "", group.title);
    return before?.kind === group.kind && before.problem === group.problem
      ? [row]
      : [h("h3", "", prefix + HEADINGS[group.kind]), row];
  });
  fill($("group-list"), rows);
  $("group-list").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function draw() {
  if (state.screen !== "groups") return;
  const [group, { members }] = [desk.groups[state.group.number], state.group];
  drawList();
  const isCode = isOfCode();
  fill(
    $("members"),
    group && h("h2", "", `${counted(group.members.length, "student")}: ${group.title}`),
    absence ? h("p", "empty", absence) : null,
    h(
      "div",
      isCode ? "cards narrow" : "cards",
      members.map((member) => card(member, !isCode)),
    ),
    isCode && members.length > 0 && h("article", "member", excerpt(members[0])),
  );
  const { checks } = desk.problems[state.task.problem];
  const choose = (/** @type {number} */ check) => () => ((state.task = { ...state.task, check }), announce("task"));
  const choices = checks.map(
    (check, place) =>
      check.manual &&
      h(
        "div",
        place === state.task.check ? "check chosen" : "check",
        h("div", "head", button(check.name, choose(place), "name"), h("small", "", `out of ${points(check.points)}`)),
      ),
  );
  const left = tasks().map(leftToDo);
  const [full, open] = [
    left.filter((own) => own.isFull && isCode).length,
    left.filter((own) => own.rows.length > 0 && !own.isFull).length,
  ];
  const label = [open > 0 && `Confirm for ${open}`, full > 0 && `${open > 0 ? "full" : "Full"} marks for ${full}`]
    .filter(Boolean)
    .join(", ");
  const confirm = button([label || "Nothing to confirm", " ", kbd("Enter")], confirmGroup, "primary");
  confirm.disabled = !label;
  fill($("total"), h("span", "", "Chosen"), h("b", "", String(left.length), h("small", "", ` / ${members.length}`)));
  fill($("rubric"), choices, h("p", "empty", "A comment given here completes nobody's check until you confirm it."));
  fill(
    $("onward"),
    button("←", () => otherGroup(-1), "", "Previous group"),
    confirm,
    button("→", () => otherGroup(1), "", "Next group"),
  );
}

drawOn(["task", "group", "marks"], draw);
