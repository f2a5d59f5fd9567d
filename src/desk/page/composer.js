// Where a comment is written, found or changed.

import { drawBank, offer, offered, take, uses } from "./bank.js";
import { point } from "./code.js";
import { $, button, counted, field, fill, h } from "./dom.js";
import { apply, create, revise } from "./marking.js";
import { aim, desk, drawOn, lineOf, state } from "./state.js";

/** @type {BankComment | null} */
let edited = null;

function close() {
  edited = null;
  Object.assign(offer, { words: "", chosen: -1 });
  field("words").value = field("cost").value = "";
  field("cost").setCustomValidity("");
  if (document.activeElement instanceof HTMLElement && $("composer").contains(document.activeElement))
    document.activeElement.blur();
  drawSubjects();
  drawAim();
  drawBank();
}

function drawSubjects() {
  const names = desk.problems[state.task.problem].checks.filter((check) => check.manual).map((check) => check.name);
  const options = [...new Set([...names, ...(edited?.check ? [edited.check] : [])])].map((name) =>
    h("option", { value: name }, `for ${name}`),
  );
  fill($("subject"), options, h("option", { value: "" }, "for the total"));
  field("subject").value = (edited ?? aim()).check ?? "";
}

function drawAim() {
  $("composer").classList.toggle("editing", edited !== null);
  $("add").textContent = edited ? "Change" : "Add";
  const comment = edited;
  if (comment) {
    const count = uses(comment.id);
    const drop = count === 0 && button("Delete", () => (revise(comment, null), close()), "link");
    return fill(
      $("aim"),
      h("span", "", "Changes it for ", h("b", "", counted(count, "student"))),
      drop,
      button("Cancel", close, "link"),
    );
  }
  const { spots } = aim();
  if (state.screen === "groups") {
    const place = spots.some(({ at }) => at) ? ", each at their own line" : ", on the whole";
    return fill($("aim"), h("span", "", "Comment for ", h("b", "", counted(spots.length, "student")), place));
  }
  const { cursor } = state;
  return fill(
    $("aim"),
    h("span", "", "Comment on ", h("b", "", cursor ? lineOf(cursor) : "the whole")),
    cursor && button("On the whole (Esc)", () => point(null), "link"),
  );
}

function submit() {
  const text = field("words").value.trim().normalize();
  const points = Number(field("cost").value.trim().replace(",", ".").replace("−", "-"));
  if (offer.chosen >= 0) return take(offer.chosen);
  field("cost").setCustomValidity(Number.isFinite(points) ? "" : "Write a number, such as -1.5.");
  if (!field("cost").reportValidity() || !text) return undefined;
  const said = { text, points: points || null, check: field("subject").value || null };
  const known = offered().find((comment) => comment.text === text && (!said.points || comment.points === said.points));
  if (edited) revise(edited, { ...edited, ...said });
  else if (known) apply(known, aim());
  else create({ problem: desk.problems[state.task.problem].name, ...said }, aim());
  return close();
}

offer.taken = close;
offer.edit = (comment) => {
  edited = comment;
  Object.assign(offer, { words: "", chosen: -1 });
  [field("words").value, field("cost").value] = [comment.text, String(comment.points ?? "")];
  drawSubjects();
  drawAim();
  $("words").focus();
};

$("composer").addEventListener("submit", (event) => (event.preventDefault(), submit()));
$("cost").addEventListener("input", () => field("cost").setCustomValidity(""));
$("words").addEventListener("input", () => {
  Object.assign(offer, { words: edited ? "" : field("words").value.trim(), chosen: -1 });
  drawBank();
});
$("composer").addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (event.key === "Escape") close();
  else if (event.key === "Enter" && !event.shiftKey && !(event.target instanceof HTMLButtonElement)) submit();
  else if (event.altKey && !event.ctrlKey && /^Digit[1-9]$/.test(event.code)) take(Number(event.code.slice(-1)) - 1);
  else if (step && event.target === $("words") && !edited) {
    offer.chosen = Math.min(Math.max(offer.chosen + step, -1), offered().length - 1);
    drawBank();
  } else return;
  event.preventDefault();
});

drawOn(["task"], () => edited || drawSubjects());
drawOn(["task", "cursor", "group"], drawAim);
