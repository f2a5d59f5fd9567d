// What a marker does, as changes to rows of their own marks file.

import { counted } from "./dom.js";
import { save } from "./saving.js";
import { commentOf, desk, isAwaited, nameOf, samePlace, state } from "./state.js";

/** The columns that only say what a row is about, and who wrote it. */
const FRAME = new Set(["problem", "check", "case_name", "file", "line", "provisional", "marker", "work_hash"]);

/** @param {{ student: number }[]} those */
const whom = (those) =>
  those.length === 1 ? nameOf(state.students[those[0].student]) : counted(those.length, "student");

/** @param {number} student @param {number} problem */
const rowsOf = (student, problem) =>
  state.students[student].rows.filter((row) => row.problem === desk.problems[problem].name);

/**
 * The cells, with the marker's name and the work that they see.
 * @param {number} student @param {string | null} problem @param {Cells} cells @returns {Cells}
 */
function stamped(student, problem, cells) {
  const work = state.students[student].works[desk.problems.findIndex(({ name }) => name === problem)];
  return { ...cells, marker: desk.marker, ...(problem && work && { problem, work_hash: work.hash }) };
}

/** Nothing, if the row would then say nothing. @param {Cells} cells @param {string[]} columns */
function without(cells, ...columns) {
  const rest = Object.entries(cells).filter(([column]) => !columns.includes(column));
  return rest.some(([column]) => !FRAME.has(column)) ? Object.fromEntries(rest) : null;
}

/** @param {Place | null} at @returns {Cells} */
const placeCells = (at) =>
  at ? { file: at.file, line: at.cell ? `cell ${at.cell} line ${at.line}` : String(at.line) } : {};

/** @param {BankComment} comment @param {number} problem @param {Aim["spots"][0]} spot */
const usesAt = (comment, problem, { student, at }) =>
  rowsOf(student, problem).filter(
    (row) => row.comment_id === comment.id && !row.stale && (!at || samePlace(row.at, at)),
  );

/**
 * A group's stroke passes over one who was given the comment by themselves, on whichever line.
 * @param {BankComment} comment @param {Aim} aim
 */
const lacking = (comment, { problem, spots, provisional }) =>
  spots.filter((spot) => {
    const isGiven = provisional && usesAt(comment, problem, { ...spot, at: null }).some((row) => !row.provisional);
    return !isGiven && usesAt(comment, problem, spot).length === 0;
  });

/** @param {BankComment} comment @param {Aim} aim */
export const isApplied = (comment, aim) => aim.spots.length > 0 && lacking(comment, aim).length === 0;

/** @param {BankComment} comment @param {Aim} aim @returns {RowEdit[]} */
function applying(comment, aim) {
  const { problem, provisional } = aim;
  return lacking(comment, aim).map(({ student, at }) => {
    const cells = { comment_id: comment.id, ...placeCells(at), ...(provisional && { provisional: "yes" }) };
    return { student, from: null, to: stamped(student, desk.problems[problem].name, cells) };
  });
}

/** @param {number} student @param {Row} row @returns {RowEdit} */
function removal(student, row) {
  const columns = row.comment_id
    ? ["comment_id"]
    : Object.keys(row.cells).filter((column) => !FRAME.has(column) && column !== "comment_id");
  return { student, from: row.cells, to: without(row.cells, ...columns) };
}

/** @param {BankComment} comment @param {Aim} aim */
export function apply(comment, aim) {
  save(`“${comment.text}” for ${whom(aim.spots)}`, () => ({ rows: applying(comment, aim) }));
}

/** @param {BankComment} comment @param {Aim} aim */
export function toggle(comment, aim) {
  if (!isApplied(comment, aim)) return apply(comment, aim);
  // A group's stroke takes back only what a group's stroke gave.
  const canGo = (/** @type {Row} */ row) => row.mine && (row.provisional || !aim.provisional);
  const own = (/** @type {Aim["spots"][0]} */ spot) =>
    usesAt(comment, aim.problem, spot)
      .filter(canGo)
      .map((row) => removal(spot.student, row));
  return save(`“${comment.text}” taken from ${whom(aim.spots)}`, () => ({ rows: aim.spots.flatMap(own) }));
}

/** @param {Omit<BankComment, "id">} fresh @param {Aim} aim */
export function create(fresh, aim) {
  // Random, so that markers who share the bank through git never take the same id.
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  const comment = { id: `c${random.toString(16).padStart(8, "0")}`, ...fresh };
  save(`“${comment.text}” for ${whom(aim.spots)}`, () => ({
    comment: { from: null, to: comment },
    rows: applying(comment, aim),
  }));
}

/** @param {BankComment} from @param {BankComment | null} to */
export function revise(from, to) {
  save(`“${(to ?? from).text}” ${to ? "changed for everyone" : "deleted"}`, () => ({
    comment: { from, to },
    rows: [],
  }));
}

/** @param {number} student @param {Row} row */
export function remove(student, row) {
  save(`a mark taken from ${whom([{ student }])}`, () => ({ rows: [removal(student, row)] }));
}

/** Takes back the unconfirmed comments at one member's line. @param {number} problem @param {Aim["spots"][0]} spot */
export function takeOut(problem, spot) {
  const rows = () =>
    rowsOf(spot.student, problem).filter((row) => row.mine && row.provisional && samePlace(row.at, spot.at));
  save(`${whom([spot])} taken out`, () => ({ rows: rows().map((row) => removal(spot.student, row)) }));
}

/** Another marker's row stays as it is, and gets a twin. @param {number} student @param {Row} row @returns {RowEdit} */
function vouching(student, row) {
  const cells = without(row.cells, "provisional", ...(row.mine ? [] : ["due", "submitted"])) ?? {};
  return { student, from: row.mine ? row.cells : null, to: stamped(student, row.problem, cells) };
}

/** Confirms a provisional row, or holds a mark good for the changed work. @param {number} student @param {Row} row */
export function keep(student, row) {
  save(`a mark confirmed for ${whom([{ student }])}`, () => ({ rows: [vouching(student, row)] }));
}

/** @param {Row} row */
const isMark = (row) => Boolean(row.comment_id || row.cells.points || row.cells.set_passed);

/** The rows that finishing a check would confirm, or else whether it would give full marks. @param {Task} task */
export function leftToDo(task) {
  const check = desk.problems[task.problem].checks[task.check];
  const rows = rowsOf(task.student, task.problem);
  const own = rows.filter((row) => check && row.check === check.name && isMark(row));
  const open = rows.filter((row) => row.provisional && !row.stale && (!row.check || own.includes(row)));
  const renewed = isAwaited(task) && own.every((row) => row.stale) ? own : [];
  return { rows: [...open, ...renewed], isFull: own.length === 0 && isAwaited(task) };
}

/** @param {Task[]} tasks @param {boolean} givesFull To those who were given nothing. */
export function finish(tasks, givesFull) {
  const edits = (/** @type {Task} */ task) => {
    const { rows, isFull } = leftToDo(task);
    const { name, checks } = desk.problems[task.problem];
    const full = () =>
      stamped(task.student, name, { check: checks[task.check].name, points: String(checks[task.check].points) });
    const once = [...new Map(rows.map((row) => [JSON.stringify(row.cells), row])).values()];
    return [
      ...once.map((row) => vouching(task.student, row)),
      ...(isFull && givesFull ? [{ student: task.student, from: null, to: full() }] : []),
    ];
  };
  const check = desk.problems[tasks[0].problem].checks[tasks[0].check];
  save(`${check?.name ?? "comments"} finished for ${whom(tasks)}`, () => {
    const rows = tasks.flatMap(edits);
    return rows.length > 0 ? { rows } : null;
  });
}

/** @typedef {{ column: string, problem?: string, check?: string, case?: string }} Setting */

/** The rows that give a setting, the marker's own first. @param {number} student @param {Setting} setting */
export function giving(student, { column, problem, check, case: name }) {
  const fits = (/** @type {Row} */ row) =>
    !problem || (row.problem === problem && row.check === (check ?? null) && row.case === (name ?? null));
  const rows = state.students[student].rows.filter((row) => column in row.cells && !row.comment_id && fits(row));
  return [...rows.filter((row) => row.mine), ...rows.filter((row) => !row.mine)];
}

/**
 * Fills in one cell, or empties it.
 * @param {number} student @param {Setting} setting @param {string} value
 */
export function set(student, setting, value) {
  const { column, problem, check, case: name } = setting;
  save(`${check ?? name ?? column.replace("set_", "")} ${value || "cleared"} for ${whom([{ student }])}`, () => {
    const from = giving(student, setting).find((row) => row.mine)?.cells ?? null;
    if (!value)
      return (
        from && { rows: [{ student, from, to: without(from, column, ...(column === "set_score" ? ["comment"] : [])) }] }
      );
    const cells = { ...from, ...(check && { check }), ...(name && { case_name: name }), [column]: value };
    return { rows: [{ student, from, to: stamped(student, problem ?? null, cells) }] };
  });
}

/** The reason that the student reads beside a set score. @param {number} student @param {Setting} setting @param {string} words */
export function explain(student, setting, words) {
  save(`the reason for ${whom([{ student }])}`, () => {
    const from = giving(student, setting).find((row) => row.mine)?.cells;
    return from
      ? { rows: [{ student, from, to: words ? { ...from, comment: words } : without(from, "comment") }] }
      : null;
  });
}

/** What a row says, in words. @param {Row} row */
export function wordsOf(row) {
  if (row.comment_id) return commentOf(row.comment_id)?.text ?? "";
  const { points, set_score: score, set_passed: passed, due, submitted, comment } = row.cells;
  const parts = [
    row.case && `case ${row.case}`,
    points && `${points} points`,
    score && `score ${score}`,
    passed && `passed: ${passed}`,
    due && `due ${due}`,
    submitted && `handed in ${submitted}`,
    comment,
  ];
  return parts.filter(Boolean).join(", ");
}
