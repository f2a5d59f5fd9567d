// Sorts the class table by the chosen heading. Empty cells go last in both directions.

const table = /** @type {HTMLTableElement} */ (document.getElementById("class"));
const headings = Array.from(table.rows[0].cells);
const body = table.tBodies[0];
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 * @param {number} direction 1 for ascending, -1 for descending.
 * @returns {number}
 */
function compare(a, b, direction) {
  const [first, second] = [a.textContent ?? "", b.textContent ?? ""];
  if (!first || !second) {
    return Number(!first) - Number(!second);
  }
  const order = a.dataset.value ? Number(a.dataset.value) - Number(b.dataset.value) : collator.compare(first, second);
  return direction * order;
}

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    const rows = Array.from(body.rows).sort((a, b) => compare(a.cells[column], b.cells[column], direction));
    body.replaceChildren(...rows);
  });
});
