// Sorts the class table by the chosen heading, and filters it and the heat maps by student and by verdict.

const table = /** @type {HTMLTableElement} */ (document.getElementById("class"));
const filters = /** @type {HTMLElement} */ (document.getElementById("filters"));
const student = /** @type {HTMLInputElement} */ (document.getElementById("student"));
const verdict = /** @type {HTMLSelectElement} */ (document.getElementById("verdict"));
const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
const body = table.tBodies[0];
const rows = Array.from(body.rows);
const buttons = Array.from(table.querySelectorAll("button"));
/**
 * The letters that Unicode does not take apart into a plain one and an accent.
 * @type {Record<string, string>}
 */
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Empty values go last in both directions.
 * @param {string} first
 * @param {string} second
 * @param {boolean} numeric
 * @param {number} direction 1 for ascending, -1 for descending.
 * @returns {number}
 */
function compare(first, second, numeric, direction) {
  if (!first || !second) {
    return Number(!first) - Number(!second);
  }
  return direction * (numeric ? Number(first) - Number(second) : collator.compare(first, second));
}

/**
 * Where the order is kept while the teacher looks at a student's page. A browser may refuse that.
 * @param {string} [order] What to keep.
 * @returns {string} What is kept.
 */
function kept(order) {
  const key = `order of ${location.pathname}`;
  try {
    if (order) {
      sessionStorage.setItem(key, order);
    }
    return sessionStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

/**
 * A button's value names the number that it sorts by. Without one it sorts by the cells' text.
 * @param {HTMLButtonElement} button
 * @param {string} order
 */
function sortBy(button, order) {
  const heading = /** @type {HTMLTableCellElement} */ (button.closest("th"));
  kept(`${buttons.indexOf(button)} ${order}`);
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  table.querySelector("[data-order]")?.removeAttribute("data-order");
  heading.ariaSort = order;
  button.dataset.order = order;
  const value = (/** @type {HTMLTableRowElement} */ row) => {
    const cell = row.cells[heading.cellIndex];
    return (button.value ? cell.dataset[button.value] : cell.textContent?.trim()) ?? "";
  };
  rows.sort((a, b) => compare(value(a), value(b), Boolean(button.value), order === "ascending" ? 1 : -1));
  body.replaceChildren(...rows);
}

/**
 * Without accents and capitals, so that a name is found however it is typed.
 * @param {string} text
 * @returns {string}
 */
function folded(text) {
  const bare = text.normalize("NFKD").replaceAll(/\p{M}/gu, "").toLowerCase();
  return bare.replaceAll(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter);
}

function filter() {
  const words = folded(student.value).split(/\s+/);
  const shown = new Set();
  for (const row of rows) {
    const who = folded(row.cells[0].textContent ?? "");
    const hasVerdict = !verdict.value || row.querySelector(`.badge.${verdict.value}`) !== null;
    row.hidden = !hasVerdict || !words.every((word) => who.includes(word));
    if (!row.hidden) {
      shown.add(row.dataset.row);
    }
  }
  for (const row of document.querySelectorAll(".heat [data-row]")) {
    row.toggleAttribute("hidden", !shown.has(row.getAttribute("data-row")));
  }
  count.value = shown.size < rows.length ? `Showing ${shown.size} of ${rows.length}` : "";
}

for (const button of buttons) {
  const next = () => (button.dataset.order === "ascending" ? "descending" : "ascending");
  button.addEventListener("click", () => sortBy(button, next()));
}
const [column, lastOrder] = kept().split(" ");
if (lastOrder && buttons[Number(column)]) {
  sortBy(buttons[Number(column)], lastOrder);
}
filters.addEventListener("input", filter);
filters.hidden = false;
// Going back to the page restores what was typed.
addEventListener("pageshow", filter);
