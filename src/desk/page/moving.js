// Goes from one task to the next.

import { materialOf, reason } from "./api.js";
import { $, fill, h } from "./dom.js";
import { announce, desk, isAwaited, manualChecks, state } from "./state.js";

/** The student whose work has been asked for. Until it is there, no key marks anything. */
let coming = -1;
export const isMoving = () => coming >= 0;
/** @type {Promise<void>} */
let arrival = Promise.resolve();
export const arrived = () => arrival;

/** A problem without manual checks is looked at as a whole. @param {number} problem */
export const checksOf = (problem) => (manualChecks(problem).length > 0 ? manualChecks(problem) : [-1]);

/** @param {Task} task */
export function go(task) {
  arrival = show(task);
}

/** @param {Task} task */
async function show(task) {
  const isSame =
    state.screen === "mark" &&
    state.material &&
    task.student === state.task.student &&
    task.problem === state.task.problem;
  if (isSame) {
    [state.task, coming] = [task, -1];
    return announce("task");
  }
  coming = task.student;
  const material = await materialOf(task.student).catch((error) => reason(error));
  if (coming !== task.student) return undefined;
  coming = -1;
  Object.assign(state, { task, screen: "mark", material: null, file: 0, cursor: null });
  if (typeof material !== "string") {
    const { name } = desk.problems[task.problem];
    const wrong = material.works[task.problem].notes.find((note) => note.kind !== "warning")?.at;
    const file = material.files.findIndex((own) => own.problem === name && (!wrong || own.file === wrong.file));
    const loose = material.files.findIndex((own) => !own.problem);
    Object.assign(state, { material, file: file < 0 ? loose : file, cursor: (file >= 0 && wrong) || null });
  }
  announce("task", "file", "cursor");
  if (typeof material === "string") fill($("paper"), h("p", "empty", `The work cannot be shown: ${material}.`));
  setTimeout(() => [neighbour(1), nextAwaited()].forEach((next) => next && materialOf(next.student)));
  return undefined;
}

/** The same check of the student so many places on. @param {number} step @returns {Task | undefined} */
export function neighbour(step) {
  const { listed, task } = state;
  const student =
    step > 0 ? listed.find((other) => other > task.student) : listed.filter((other) => other < task.student).pop();
  if (student === undefined) return undefined;
  return state.order === "check" ? { ...task, student } : { student, problem: 0, check: checksOf(0)[0] };
}

const allChecks = () => desk.problems.flatMap((_, problem) => checksOf(problem).map((check) => ({ problem, check })));

/** The same student's check so many places on, round and round. @param {number} step @returns {Task} */
export function otherCheck(step) {
  const [all, { student, problem, check }] = [allChecks(), state.task];
  const place = all.findIndex((own) => own.problem === problem && (own.check === check || check < 0));
  return { student, ...all[(place + step + all.length) % all.length] };
}

/**
 * The next mark to give in the marker's order, or else the next student with something to decide.
 * @param {boolean} [fromStart] The present task counts too.
 * @returns {Task | undefined}
 */
export function nextAwaited(fromStart = false) {
  const [checks, { listed, task, order }] = [allChecks(), state];
  const check = Math.max(
    0,
    checks.findIndex((own) => own.problem === task.problem && own.check === task.check),
  );
  const student = Math.max(0, listed.indexOf(task.student));
  const [size, byCheck] = [checks.length * listed.length, order === "check"];
  const start = byCheck ? check * listed.length + student : student * checks.length + check;
  const includesStart = fromStart || !listed.includes(task.student);
  for (let step = includesStart ? 0 : 1; step < size; step += 1) {
    const place = (start + step) % size;
    const [one, other] = byCheck
      ? [place % listed.length, Math.floor(place / listed.length)]
      : [Math.floor(place / checks.length), place % checks.length];
    const next = { student: listed[one], ...checks[other] };
    if (isAwaited(next)) return next;
  }
  const open = listed.filter(
    (other) => state.students[other].decisions.length > 0 && (fromStart || other !== task.student),
  );
  const next = open.find((other) => other >= task.student) ?? open[0];
  return next === undefined ? undefined : taskFor(next);
}

/** Where a student most needs the marker. @param {number} student @returns {Task} */
export function taskFor(student) {
  const { decisions } = state.students[student];
  const all = allChecks().map((own) => ({ student, ...own }));
  const isAsked = (/** @type {Task} */ own) =>
    decisions.some(({ what }) => what.startsWith(`${desk.problems[own.problem].name}:`));
  return all.find(isAsked) ?? all.find(isAwaited) ?? all[0];
}

/** @param {typeof state.screen} screen */
export function showScreen(screen) {
  if (screen === "mark") return go(state.task);
  state.screen = screen;
  return announce("task", "group");
}
