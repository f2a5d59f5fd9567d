// The last screen: how the marks fell, what is still awaited, and the writing of the grades.

import { ask, reason } from "./api.js";
import { $, button, counted, fill, h, points } from "./dom.js";
import { go, taskFor } from "./moving.js";
import { settled } from "./saving.js";
import { desk, drawOn, isAwaited, manualChecks, nameOf, state } from "./state.js";

const BARS = 10;
const NAMES_LISTED = 24;
const zero = h("input", { type: "checkbox" });
const column = h("input", { placeholder: "if there are several" });
const outcome = h("div", { id: "outcome", role: "status" });
/** Of the marks that were written out. */
let written = -1;

/** @param {number[]} numbers */
const mean = (numbers) => (numbers.length > 0 ? numbers.reduce((sum, number) => sum + number) / numbers.length : null);

function spread() {
  const totals = state.students.flatMap(({ total }) => (total === null ? [] : [total]));
  totals.sort((a, b) => a - b);
  const most = state.students[0].max || Math.max(1, ...totals);
  const counts = Array.from(
    { length: BARS },
    (_, bar) => totals.filter((total) => Math.min(Math.floor((total / most) * BARS), BARS - 1) === bar).length,
  );
  const bars = counts.map((count, place) => {
    const bar = h("i");
    bar.style.height = `${(count / Math.max(1, ...counts)) * 110}px`;
    return h(
      "div",
      "",
      h("span", "", count > 0 ? String(count) : ""),
      bar,
      h("small", "", `${points((place * most) / BARS)}+`),
    );
  });
  const middle = totals.slice(Math.floor((totals.length - 1) / 2), Math.floor(totals.length / 2) + 1);
  const figures = {
    "With a total": `${totals.length} of ${state.students.length}`,
    Mean: points(mean(totals)),
    Median: points(mean(middle)),
    Lowest: points(totals[0]),
    Highest: points(totals.at(-1)),
  };
  return [
    h(
      "div",
      "figures",
      Object.entries(figures).map(([label, value]) => h("div", "", h("small", "", label), h("b", "", value))),
    ),
    totals.length > 0
      ? h("div", "bars", bars)
      : h("p", "empty", "A student has a total once all their checks are marked."),
  ];
}

const allChecks = () =>
  desk.problems.flatMap(({ name, checks }, problem) =>
    manualChecks(problem).map((check) => ({ problem, check, name, facts: checks[check] })),
  );
/** @param {ReturnType<typeof allChecks>[0]} own */
const titleOf = ({ name, facts }) => (desk.problems.length > 1 ? `${name}: ${facts.name}` : facts.name);

function markers() {
  const rows = allChecks().flatMap((own) => {
    /** @type {Map<string, number[]>} */
    const scores = new Map();
    for (const student of state.students) {
      const score = student.works[own.problem].checks[own.check]?.score;
      const given = student.rows.filter(
        (row) => row.problem === own.name && row.check === own.facts.name && !row.stale && !row.provisional,
      );
      if (typeof score !== "number") continue;
      for (const marker of new Set(given.map((row) => row.marker)))
        scores.set(marker, [...(scores.get(marker) ?? []), score]);
    }
    return [...scores].map(([marker, all]) =>
      h(
        "tr",
        "",
        [titleOf(own), marker, String(all.length), `${points(mean(all))} / ${points(own.facts.points)}`].map((cell) =>
          h("td", "", cell),
        ),
      ),
    );
  });
  if (rows.length === 0) return h("p", "empty", "No check has been marked by hand.");
  return h(
    "table",
    "",
    h(
      "tr",
      "",
      ["Check", "Marker", "Students", "Mean"].map((heading) => h("th", "", heading)),
    ),
    rows,
  );
}

/** @param {string} title @param {Task[]} tasks */
function waiting(title, tasks) {
  const names = tasks
    .slice(0, NAMES_LISTED)
    .map((task) => button(nameOf(state.students[task.student]), () => go(task), "link"));
  const more = tasks.length > NAMES_LISTED && h("small", "", `and ${tasks.length - NAMES_LISTED} more`);
  return tasks.length > 0
    ? [h("div", "waiting", h("b", "", `${title}: ${counted(tasks.length, "student")}`), h("div", "", names, more))]
    : [];
}

function awaited() {
  const marks = allChecks().flatMap((own) =>
    waiting(
      titleOf(own),
      state.students.map(({ index }) => ({ student: index, problem: own.problem, check: own.check })).filter(isAwaited),
    ),
  );
  const those = (/** @type {(student: Student) => boolean} */ are) =>
    state.students.filter(are).map(({ index }) => taskFor(index));
  const kinds = new Set(state.students.flatMap(({ decisions }) => decisions.map(({ kind }) => kind)));
  const decisions = [...kinds].flatMap((kind) =>
    waiting(
      kind,
      those((student) => student.decisions.some((own) => own.kind === kind)),
    ),
  );
  const unconfirmed = waiting(
    "Comments to confirm",
    those(({ rows }) => rows.some((row) => row.provisional && row.mine && !row.stale)),
  );
  const all = [...decisions, ...unconfirmed, ...marks];
  const absent = waiting(
    "Nothing handed in",
    those(({ works }) => works.every((work) => !work.uploaded && !work.isSet)),
  );
  return [
    ...(all.length > 0 ? all : [h("p", "good", "Nothing. Every mark is given, and everything is decided.")]),
    ...absent,
  ];
}

async function publish() {
  fill(outcome, h("p", "", "Writing…"));
  try {
    if (!(await settled())) throw new Error("some changes are not saved");
    const said = await ask("publish", { missing_is_zero: zero.checked, column: column.value.trim() || null });
    written = state.revision;
    fill(outcome, h("p", "good", `Written: ${desk.targets.join(", ")}.`), said ? h("pre", "", said) : null);
  } catch (error) {
    fill(outcome, h("p", "bad", "Not all was written."), h("pre", "", reason(error)));
  }
}

drawOn(["task", "marks"], () => {
  if (state.screen !== "finish") return;
  if (written >= 0 && written !== state.revision)
    fill(outcome, h("p", "bad", "Marks have changed since the grades were written."));
  const blank = state.students.filter(
    ({ total, works }) => total === null && works.some((work) => work.uploaded),
  ).length;
  const writing = [
    h("p", "", `Writes ${desk.targets.join(", ")}. Each student's page has every comment at its line.`),
    blank > 0 ? h("p", "bad", `${counted(blank, "total")} will be blank.`) : null,
    h("label", "", zero, " Give 0 for work that was not handed in"),
    desk.hasGradebook ? h("label", "setting", "Gradebook column", column) : null,
    button("Write the grades and the pages", publish, "primary"),
    outcome,
  ];
  const card = (/** @type {string} */ title, /** @type {(Node | null)[]} */ content) =>
    h("article", "card", h("h2", "", title), content);
  fill(
    $("finish"),
    card("Totals", spread()),
    card("Hand back", writing),
    card("Markers", [markers()]),
    card("Still awaited", awaited()),
  );
});
