// The student's total, their checks with all that was said of each, and the way on.

import { $, button, entry, fill, h, kbd, points, signed } from "./dom.js";
import { finish, giving, keep, leftToDo, remove, set, wordsOf } from "./marking.js";
import { go, neighbour, nextAwaited, showScreen } from "./moving.js";
import { commentOf, current, desk, drawOn, isMarkable, lineOf, state } from "./state.js";

/** One row of the marks. @param {number} student @param {Row} row @param {boolean} withPlace */
export function chip(student, row, withPlace) {
  const doubt = row.stale ? "on earlier work" : row.provisional ? "not confirmed" : "";
  const facts = [
    withPlace && row.at && lineOf(row.at),
    !withPlace && row.check,
    !row.mine && `by ${row.marker}`,
    doubt,
  ].filter(Boolean);
  return h(
    "div",
    { className: doubt ? "chip doubt" : "chip", title: `In ${row.source}` },
    h("b", "", signed(commentOf(row.comment_id)?.points ?? null)),
    h("span", "", wordsOf(row), facts.length > 0 && h("small", "", ` ${facts.join(" · ")}`)),
    doubt ? button(row.stale ? "Keep" : "Confirm", () => keep(student, row), "link") : null,
    row.mine && button("×", () => remove(student, row), "icon", "Remove"),
  );
}

/** @param {number} check */
const startOf = (check) => ({
  column: "points",
  problem: desk.problems[state.task.problem].name,
  check: desk.problems[state.task.problem].checks[check].name,
});

/** Gives the present check the points that its comments start from. @param {string} text */
export function mark(text) {
  if (isMarkable(state.task)) set(state.task.student, startOf(state.task.check), text);
}

/** @param {Check} check @param {number} place @param {Row[]} rows */
function manualCheck(check, place, rows) {
  const [task, setting] = [{ ...state.task, check: place }, startOf(place)];
  const given = giving(task.student, setting).filter((row) => !row.stale);
  const own = given.find((row) => row.mine);
  const start = entry(
    `${task.student} ${task.problem} ${place}`,
    `Points for ${check.name}, before its comments`,
    own?.cells.points ?? "",
    (text) => set(task.student, setting, text),
    given[0]?.cells.points ?? points(check.points),
  );
  const score = current().works[task.problem].checks[place]?.score ?? null;
  const head = h(
    "div",
    "head",
    button(check.name, () => go(task), "name"),
    isMarkable(task) && h("label", "", "from ", start),
    h("b", "", points(score), h("small", "", ` / ${points(check.points)}`)),
  );
  const told = rows.filter((row) => row !== own || row.cells.comment || given.length > 1);
  return h(
    "div",
    place === state.task.check ? "check chosen" : "check",
    head,
    told.map((row) => chip(task.student, row, true)),
  );
}

/** @param {Check} check @param {number} place @param {Row[]} rows */
function automaticCheck(check, place, rows) {
  const { student, problem } = state.task;
  const result = current().works[problem].checks[place];
  const setting = { column: "set_passed", problem: desk.problems[problem].name, check: check.name };
  const outcome =
    result?.passed === true
      ? "passed"
      : result?.passed === false
        ? "failed"
        : result?.undecided
          ? "undecided"
          : "not checked";
  const overrule =
    typeof result?.passed === "boolean" &&
    rows.length === 0 &&
    button(
      result.passed ? "Fail it" : "Pass it",
      () => set(student, setting, result.passed ? "no" : "yes"),
      "link quiet",
    );
  const head = h(
    "div",
    { className: "head", title: result?.message ?? check.rule },
    h("span", "name", check.name, " ", h("small", outcome, outcome)),
    overrule,
    h("b", "", points(result?.score), h("small", "", ` / ${points(check.points)}`)),
  );
  return h(
    "div",
    "check",
    head,
    rows.map((row) => chip(student, row, true)),
  );
}

/** Finishes the present check, and goes to the next that waits. */
export function done() {
  finish([state.task], true);
  const hasMarks = desk.problems.some(({ checks }) => checks.some((check) => check.manual));
  const next = hasMarks ? nextAwaited() : neighbour(1);
  if (next) go(next);
  else showScreen("finish");
}

/** While marks are awaited, a score is what is known so far. @param {Work} work */
const known = (work) =>
  work.score ?? work.checks.reduce((sum, check) => sum + (check.score ?? 0), work.casesScore ?? 0);

function draw() {
  if (state.screen !== "mark") return;
  const [student, problem] = [current(), desk.problems[state.task.problem]];
  const work = student.works[state.task.problem];
  const rows = student.rows.filter((row) => (row.problem ?? problem.name) === problem.name);
  const isOpen = student.total === null && student.works.some((own) => own.uploaded);
  const total = isOpen ? student.works.reduce((sum, own) => sum + known(own), 0) : student.total;
  fill(
    $("total"),
    h("span", "", isOpen ? "So far" : "Total"),
    h("b", isOpen ? "open" : "", points(total), h("small", "", ` / ${points(student.max)}`)),
  );

  const most = problem.checks.reduce((rest, check) => rest - check.points, problem.max);
  const cases = h(
    "div",
    "head",
    h("span", "name", "Cases ", h("small", "", `${work.passed} of ${problem.cases} passed`)),
    h("b", "", points(work.casesScore), h("small", "", ` / ${points(most)}`)),
  );
  const checks = problem.checks.map((check, place) =>
    (check.manual ? manualCheck : automaticCheck)(
      check,
      place,
      rows.filter((row) => row.check === check.name),
    ),
  );
  const corrections = student.corrections.filter(([label]) => !label.startsWith("adjustment"));
  const others = [
    ...rows.filter((row) => !row.check).map((row) => chip(student.index, row, true)),
    ...corrections.map(([label, amount, comment]) =>
      h("div", "head", h("span", "name", label, h("small", "", ` ${comment ?? ""}`)), h("b", "", amount)),
    ),
  ];
  fill(
    $("rubric"),
    problem.cases > 0 && h("div", "check", cases),
    checks,
    others.length > 0 && h("div", "check", others),
  );

  const left = leftToDo(state.task);
  const label = left.isFull ? "Full marks, and next" : left.rows.length > 0 ? "Confirm, and next" : "Next";
  const step = (/** @type {number} */ by) => () => [neighbour(by)].forEach((next) => next && go(next));
  fill(
    $("onward"),
    button("←", step(-1), "", "Previous student"),
    button([label, " ", kbd("Enter")], done, "primary"),
    button("→", step(1), "", "Next student"),
  );
}

drawOn(["task", "marks"], draw);
drawOn(["file"], () => $("side-view").scrollTo(0, 0));
