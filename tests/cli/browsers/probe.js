// Shows the pages in frames of a phone's and a desktop's width, and writes what it finds into `#found`.

/** @type {{ index: string, student: string }} */
const pages = JSON.parse(document.getElementById("pages")?.textContent ?? "");

/**
 * @param {string} page
 * @param {number} width
 * @param {string} scheme
 * @returns {Promise<Document>}
 */
function show(page, width, scheme) {
  const frame = document.createElement("iframe");
  frame.style.cssText = `width: ${width}px; height: 800px; border: 0; color-scheme: ${scheme}`;
  frame.srcdoc = page;
  return new Promise((done) => {
    frame.addEventListener("load", () => done(/** @type {Document} */ (frame.contentDocument)));
    document.body.append(frame);
  });
}

/**
 * @param {Document} page
 * @param {string} selector
 * @returns {Element[]}
 */
function visible(page, selector) {
  return [...page.querySelectorAll(selector)].filter((node) => node.checkVisibility());
}

/**
 * @param {Element} node
 * @returns {boolean}
 */
function isUncovered(node) {
  const box = node.getBoundingClientRect();
  const across = [box.left + 2, box.right - 2];
  return across.every((x) => node.contains(node.ownerDocument.elementFromPoint(x, box.top + box.height / 2)));
}

/**
 * @param {Document} index
 * @param {string} student
 * @param {string} verdict
 * @returns {string[]} Who is left in the table, and in the heat maps.
 */
function filter(index, student, verdict) {
  for (const [id, value] of Object.entries({ student, verdict })) {
    const field = /** @type {HTMLInputElement} */ (index.getElementById(id));
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const ids = (/** @type {string} */ table) => index.querySelectorAll(`${table} tbody tr:not([hidden]) th a`);
  return ["#class", ".heat"].map((table) => [...new Set([...ids(table)].map((link) => link.textContent))].join(" "));
}

/**
 * @param {number} width
 * @param {string} scheme
 * @returns {Promise<object>}
 */
async function examine(width, scheme) {
  const [index, student] = await Promise.all([pages.index, pages.student].map((page) => show(page, width, scheme)));
  const [row] = visible(index, "#class tbody tr");
  row.scrollIntoView({ block: "center" });
  const inView = [0, 1e4].map((left) => {
    row.closest(".scroll")?.scrollTo({ left });
    return [...row.querySelectorAll(".who, .total")].filter(isUncovered).length;
  });
  return {
    overflow: [index, student].map(({ documentElement: root }) => root.scrollWidth - root.clientWidth),
    inView,
    narrowestDiff: Math.min(...visible(student, ".diff td").map((cell) => cell.clientWidth)),
    filtered: [filter(index, "elan", ""), filter(index, "", "WA"), filter(index, "s1", "WA")],
    rowsLeft: visible(index, "#class tbody tr").length,
  };
}

/** @returns {Promise<object>} Where the class starts, and its order when the page is opened again after a sort. */
async function revisit() {
  const first = await show(pages.index, 1200, "light");
  const [top] = visible(first, "#class").map((table) => Math.round(table.getBoundingClientRect().top));
  const button = /** @type {HTMLButtonElement} */ (first.querySelector("#class button"));
  button.click();
  button.click();
  const again = await show(pages.index, 1200, "light");
  return { top, order: filter(again, "", "")[0], found: filter(again, "soren", "")[0] };
}

Promise.all([examine(360, "dark"), examine(1200, "light")])
  .then(async (screens) => ({ screens, revisited: await revisit() }))
  .catch(String)
  .then((found) => {
    const report = Object.assign(document.createElement("p"), { id: "found", textContent: JSON.stringify(found) });
    return document.body.append(report);
  });
