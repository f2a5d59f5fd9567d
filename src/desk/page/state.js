// All that the page knows, and who redraws when it changes.

import { ask } from "./api.js";

/** @type {Overview} */
export const desk = await ask("class");

/** @param {Place | null} a @param {Place | null} b */
export const samePlace = (a, b) => a?.file === b?.file && a?.cell === b?.cell && a?.line === b?.line;

/** @param {Row} row */
const gist = ({ problem, check, comment_id: id, at, cells }) =>
  JSON.stringify([problem, check, id, at, cells.points, cells.set_score, cells.set_passed]);

/** Another marker's row that is provisional or stale is left out once somebody has vouched for it. @param {Student} student */
function tidied(student) {
  const vouched = new Set(student.rows.filter((row) => !row.provisional && !row.stale).map(gist));
  return {
    ...student,
    rows: student.rows.filter((row) => row.mine || !(row.provisional || row.stale) || !vouched.has(gist(row))),
  };
}

export const state = {
  students: desk.marks.students.map(tidied),
  bank: desk.marks.bank,
  revision: desk.marks.revision,
  trouble: desk.marks.trouble,
  /** @type {"mark" | "groups" | "finish"} */
  screen: "mark",
  /** @type {"check" | "student"} */
  order: "check",
  /** The students that the search leaves. */
  listed: desk.marks.students.map((student) => student.index),
  /** @type {Task} */
  task: { student: 0, problem: 0, check: -1 },
  /** @type {Material | null} The task's student's. */
  material: null,
  file: 0,
  /** @type {Place | null} Without one, a comment is about the whole. */
  cursor: null,
  group: {
    number: 0,
    /** @type {Member[]} */
    members: [],
    /** @type {Set<number>} The students who were taken out. */
    out: new Set(),
    /** Which of each member's places a comment lands on. -1 is none. */
    place: -1,
  },
};

/** @typedef {"marks" | "task" | "file" | "cursor" | "list" | "group"} Topic */
/** @type {[Topic[], () => void][]} */
const views = [];

/** @param {Topic[]} topics @param {() => void} draw */
export const drawOn = (topics, draw) => views.push([topics, draw]);

/** @param {Topic[]} changed */
export function announce(...changed) {
  for (const [topics, draw] of views) if (topics.some((topic) => changed.includes(topic))) draw();
}

/**
 * Counts of the whole class that follow each change, at a cost that does not grow with the class.
 * @param {(student: Student) => string[]} countsFor
 */
export function tally(countsFor) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {string[][]} */
  const counted = [];
  const recount = (/** @type {Student} */ student) => {
    for (const key of counted[student.index] ?? []) counts.set(key, (counts.get(key) ?? 0) - 1);
    counted[student.index] = countsFor(student);
    for (const key of counted[student.index]) counts.set(key, (counts.get(key) ?? 0) + 1);
  };
  state.students.forEach(recount);
  tallies.push(recount);
  return (/** @type {string} */ key) => counts.get(key) ?? 0;
}

/** @type {((student: Student) => void)[]} */
const tallies = [];

/** @param {Marks} marks */
export function adopt(marks) {
  const isNew = marks.revision !== state.revision || marks.trouble !== state.trouble;
  if (marks.revision < state.revision || !isNew) return;
  for (const student of marks.students.map(tidied)) {
    state.students[student.index] = student;
    for (const recount of tallies) recount(student);
  }
  Object.assign(state, { bank: marks.bank, revision: marks.revision, trouble: marks.trouble });
  announce("marks");
}

export const current = () => state.students[state.task.student];
/** @param {Student} student */
export const nameOf = (student) => student.name ?? student.label;
/** @param {string | null} id */
export const commentOf = (id) => state.bank.find((comment) => comment.id === id);
/** @param {Place} place */
export const lineOf = (place) => `${place.cell ? `cell ${place.cell} ` : ""}line ${place.line}`;

/** The places of a problem's manual checks. @param {number} problem */
export const manualChecks = (problem) =>
  desk.problems[problem].checks.flatMap((check, at) => (check.manual ? [at] : []));

/** Whether there is a mark to give at all. @param {Task} task */
export function isMarkable({ student, problem, check }) {
  const work = state.students[student].works[problem];
  return check in work.checks && !work.isSet;
}

/** @param {Task} task */
export const isAwaited = (task) =>
  isMarkable(task) && state.students[task.student].works[task.problem].checks[task.check].score === null;

/** All of a student's marks, given or not. @param {number} student */
export const tasksOf = (student) =>
  desk.problems
    .flatMap((_, problem) => manualChecks(problem).map((check) => ({ student, problem, check })))
    .filter(isMarkable);

/** @returns {Aim} */
export function aim() {
  const { task, group } = state;
  const check = desk.problems[task.problem].checks[task.check]?.name ?? null;
  if (state.screen !== "groups") {
    return { problem: task.problem, check, spots: [{ student: task.student, at: state.cursor }], provisional: false };
  }
  const members = group.members.filter((member) => !group.out.has(member.student));
  const spots = members.map(({ student, places }) => ({ student, at: places[group.place] ?? null }));
  return { problem: task.problem, check, spots, provisional: true };
}
