// The comments on offer, each under its number key.

import { $, button, fill, h, kbd, signed } from "./dom.js";
import { isApplied, toggle } from "./marking.js";
import { aim, desk, drawOn, state, tally } from "./state.js";

export const offer = {
  /** What is being typed. */
  words: "",
  /** The comment that Enter would take. -1 is none. */
  chosen: -1,
  /** @type {(comment: BankComment) => void} */
  edit: () => {},
  /** @type {() => void} */
  taken: () => {},
};

/** A spreadsheet may change a name's capitals. @param {string} own @param {string | undefined} other */
const fits = (own, other) => own.toLowerCase() === other?.toLowerCase();

/** Those of the present check, in the bank's order so that each keeps its number. Typing finds any of the problem's. */
export function offered() {
  const { name, checks } = desk.problems[state.task.problem];
  const usable = state.bank.filter(
    ({ problem, check }) =>
      (!problem || fits(problem, name)) && (!check || checks.some((own) => fits(check, own.name))),
  );
  const words = offer.words.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length > 0) return usable.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
  return usable.filter(({ check }) => !check || fits(check, checks[state.task.check]?.name));
}

/** @param {number} place */
export function take(place) {
  const comment = offered()[place];
  if (!comment) return;
  toggle(comment, aim());
  offer.taken();
}

/** How many students have each comment. */
export const uses = tally(({ rows }) => [...new Set(rows.flatMap((row) => row.comment_id ?? []))]);

export function drawBank() {
  const now = aim();
  const rows = offered().map((comment, place) => {
    const subject = comment.check === now.check ? "" : `${comment.check ?? "total"} · `;
    const label = [
      place < 9 ? kbd(offer.words ? `Alt ${place + 1}` : String(place + 1)) : null,
      h("span", "", comment.text, h("small", "", ` ${subject}${uses(comment.id)}×`)),
      h("b", "", signed(comment.points)),
    ];
    const use = button(label, () => take(place), "use");
    use.ariaPressed = String(isApplied(comment, now));
    return h(
      "div",
      place === offer.chosen ? "offer chosen" : "offer",
      use,
      button("✎", () => offer.edit(comment), "icon", "Change it for everyone"),
    );
  });
  const lead = offer.words
    ? "Enter adds it as a new comment."
    : "Each comment that you write is kept here, under a number key.";
  fill($("bank"), rows, rows.length === 0 && h("p", "empty", lead));
}

drawOn(["task", "marks", "cursor", "group"], drawBank);
