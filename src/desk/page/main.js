// Starts the desk, and draws its top bar.

import { $, button, fill, h } from "./dom.js";

const { desk, drawOn, announce, isAwaited, state, tally, tasksOf } = await import("./state.js").catch((error) => {
  fill($("alerts"), h("div", "alert bad", `The desk cannot start: ${error.message}.`));
  throw error;
});

const count = tally(({ index, decisions }) => [
  ...tasksOf(index).map((task) => (isAwaited(task) ? "awaited" : "given")),
  ...(decisions.length > 0 ? ["open"] : []),
]);

function drawProgress() {
  const [given, all, open] = [count("given"), count("given") + count("awaited"), count("open")];
  fill(
    $("progress"),
    all > 0 && [h("progress", { max: all, value: given }), `${given} of ${all} marked`],
    open > 0 && button(`${open} to decide`, () => showScreen("finish"), "link"),
  );
}

function drawScreens() {
  document.body.className = state.screen;
  const tab = (
    /** @type {typeof state.screen} */ screen,
    /** @type {string} */ label,
    show = () => showScreen(screen),
  ) => button(label, show, screen === state.screen ? "tab chosen" : "tab");
  fill(
    $("screens"),
    tab("mark", "Mark"),
    tab("groups", "Groups", () => void openGroup(state.group.number)),
    tab("finish", "Finish"),
  );
}

// The screen has to be in place before any view measures it.
drawOn(["task"], drawScreens);
drawOn(["marks"], drawProgress);
const [{ go, nextAwaited, showScreen, taskFor }, { openGroup }] = await Promise.all([
  import("./moving.js"),
  import("./groups.js"),
  import("./keys.js"),
  import("./roll.js"),
  import("./decisions.js"),
  import("./composer.js"),
  import("./finish.js"),
]);

const title = desk.assignment ?? desk.problems.map(({ name }) => name).join(", ");
$("assignment").textContent = title;
document.title = `${title}: marking desk`;
announce("marks");
go(nextAwaited(true) ?? taskFor(0));
