// Above and below the open file: who the student is, their files, and the cases that fail.

import { $, badge, button, counted, entry, fill, h, points, rendered } from "./dom.js";
import { openGroup } from "./groups.js";
import { giving, set } from "./marking.js";
import { checksOf, go } from "./moving.js";
import { announce, current, desk, drawOn, nameOf, state } from "./state.js";

const CASES_LISTED = 40;
/** Which failure is unfolded. -1 is none. */
let unfolded = 0;

/** The numbers of the files that belong to the problem, or to none. */
function shownFiles() {
  const { name } = desk.problems[state.task.problem];
  return state.material?.files.flatMap(({ problem }, number) => ((problem ?? name) === name ? [number] : [])) ?? [];
}

/** @param {number} file */
function open(file) {
  Object.assign(state, { file, cursor: null });
  announce("file", "cursor");
}

export function nextFile() {
  const files = shownFiles();
  if (files.length > 1) open(files[(files.indexOf(state.file) + 1) % files.length]);
}

function drawHead() {
  const [student, { problem }] = [current(), state.task];
  const problems = desk.problems.map(({ name, cases }, own) => {
    const { verdict } = student.works[own];
    const show = () => go({ student: student.index, problem: own, check: checksOf(own)[0] });
    return button(
      [name, " ", (cases > 0 || verdict !== "AC") && badge(verdict)],
      show,
      own === problem ? "tab chosen" : "tab",
    );
  });
  fill(
    $("who"),
    h("h2", "", nameOf(student), student.name ? h("small", "", ` ${student.label}`) : null),
    problems,
    student.remarks.length > 0 && h("small", "remarks", student.remarks.join(" · ")),
  );
  const groups = desk.groups.flatMap((group, number) => {
    if (group.problem !== problem || !group.members.includes(student.index)) return [];
    return [
      button(
        `Same ${group.kind} as ${counted(group.members.length - 1, "other")}`,
        () => openGroup(number),
        "link",
        group.title,
      ),
    ];
  });
  const files = shownFiles().map((number) =>
    button(state.material?.files[number].file, () => open(number), number === state.file ? "tab chosen" : "tab"),
  );
  fill($("tabs"), h("div", "files", files), groups.slice(0, 3));
}

/** @param {Failure} failure */
function award(failure) {
  const [{ student, problem }, most] = [state.task, points(failure.max)];
  const setting = { column: "points", problem: desk.problems[problem].name, case: failure.case };
  const given = giving(student, setting)[0]?.cells.points ?? "";
  const input = entry(`${student} case ${failure.case}`, "Points for this case", given, (text) =>
    set(student, setting, text),
  );
  return failure.max > 0 && h("label", "award", "Give ", input, ` of ${most} for this case`);
}

export function foldFailures() {
  unfolded = unfolded < 0 ? 0 : -1;
  drawFailures();
}

function drawFailures() {
  const findings = state.material?.works[state.task.problem];
  /** @type {{ label: (Node | string)[], body: () => (Node | false | null)[] }[]} */
  const pages = [];
  const { message, smallest, failures = [] } = findings ?? {};
  if (message) pages.push({ label: ["Message"], body: () => [h("pre", "", message)] });
  if (smallest) pages.push({ label: ["Smallest failing input"], body: () => [rendered("", smallest)] });
  for (const failure of failures.slice(0, CASES_LISTED)) {
    const body = () => [failure.html ? rendered("", failure.html) : null, award(failure)];
    pages.push({ label: [badge(failure.verdict), " ", failure.title], body });
  }
  const choose = (/** @type {number} */ place) => {
    unfolded = place === unfolded ? -1 : place;
    drawFailures();
  };
  const tabs = pages.map(({ label }, place) =>
    button(label, () => choose(place), place === unfolded ? "tab chosen" : "tab"),
  );
  const lead = failures.length > 0 && h("b", "", `Fails ${counted(failures.length, "case")}`);
  fill(
    $("failures"),
    pages.length > 0 && h("div", "strip", lead, tabs),
    pages[unfolded] ? h("div", "explanation", pages[unfolded].body()) : null,
  );
}

drawOn(["task", "file", "marks"], drawHead);
drawOn(["file"], () => {
  unfolded = Math.min(unfolded, 0);
  drawFailures();
});
