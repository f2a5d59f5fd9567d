// The open file, with what was found and said at each line.

import { ask, reason, request } from "./api.js";
import { $, button, fill, h, rendered } from "./dom.js";
import { chip } from "./rubric.js";
import { announce, current, desk, drawOn, samePlace, state } from "./state.js";

/** @type {{ at: Place, element: HTMLElement }[]} */
let lines = [];
let pdfAddress = "";

/** @param {CodeLine} line @param {number} number */
export function codeLine({ pieces, starter }, number) {
  const code = h(
    "code",
    "",
    pieces.map(([kind, text]) => (kind ? h("i", kind, text) : text)),
  );
  return h("div", starter ? "line starter" : "line", h("span", "number", String(number)), code);
}

/** @param {Note} note */
function noteBox({ kind, title, text, before, after }) {
  const changed = (/** @type {"del" | "ins"} */ tag, /** @type {string | undefined} */ code) =>
    code?.trim() ? h(tag, "", code.trim()) : null;
  return h(
    "div",
    `note ${kind}`,
    h("b", "", title),
    text ? ` ${text}` : null,
    changed("del", before),
    changed("ins", after),
  );
}

/** The viewer gets a copy, so that a PDF never learns the desk's address. @param {string} src */
function pdf(src) {
  const frame = h("iframe", { title: "PDF" });
  request(src)
    .then((response) => response.blob())
    .then((blob) => (pdfAddress = URL.createObjectURL(new Blob([blob], { type: "application/pdf" }))))
    .then((address) => (frame.src = `${address}#navpanes=0&view=FitH`))
    .catch((error) => frame.replaceWith(h("p", "empty", `This file is not shown: ${reason(error)}.`)));
  return frame;
}

/** @param {string} file */
async function download(file) {
  const bytes = await (await request(`file/${state.task.student}/${state.file}`)).blob();
  const href = URL.createObjectURL(bytes);
  h("a", { href, download: file.split("/").pop() }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} file @param {string} why */
function absent(file, why) {
  const words = h("p", "empty", `This file is not shown: ${why}. `);
  words.append(
    button("Download it", () =>
      download(file).catch((error) => fill(words, `It cannot be downloaded: ${reason(error)}.`)),
    ),
  );
  return words;
}

/** Lets a comment stand at a line of code, or at a paragraph. @param {Place} at @param {HTMLElement} element */
function offerLine(at, element) {
  element.addEventListener(
    "click",
    () => getSelection()?.isCollapsed && point(samePlace(at, state.cursor) ? null : at),
  );
  element.addEventListener("dblclick", () => (point(at), $("words").focus()));
  lines.push({ at, element });
}

/** @param {Block} block @param {string} file @param {Note[]} notes */
function blockView(block, file, notes) {
  switch (block.kind) {
    case "prose": {
      const prose = rendered("prose", block.html);
      for (const part of prose.querySelectorAll("div")) {
        offerLine({ file, cell: block.cell, line: Number(part.dataset.line) }, part);
      }
      return prose;
    }
    case "output":
      return h("pre", "output", block.text);
    case "image":
      return h("img", { src: block.src, alt: `A picture in ${file}, or one that cannot be shown` });
    case "pdf":
      return pdf(block.src);
    case "absent":
      return absent(file, block.why);
    default:
  }
  const listing = h(
    "div",
    block.cell ? "listing cell" : "listing",
    block.cell ? h("small", "", `cell ${block.cell}`) : null,
  );
  block.lines.forEach((line, place) => {
    const [at, element] = [{ file, cell: block.cell, line: place + 1 }, codeLine(line, place + 1)];
    offerLine(at, element);
    listing.append(element, ...notes.filter((note) => samePlace(note.at, at)).map(noteBox));
  });
  return listing;
}

function drawFile() {
  const { material, file: number, task } = state;
  const file = material?.files[number];
  lines = [];
  URL.revokeObjectURL(pdfAddress);
  if (!material || !file) return fill($("paper"), h("p", "empty", "There is no file to show."));
  if (!file.blocks) {
    ask(`blocks/${task.student}/${number}`).then(
      (blocks) => (file.blocks = blocks) && state.material === material && state.file === number && announce("file"),
      (error) => fill($("paper"), h("p", "empty", `This file is not shown: ${reason(error)}.`)),
    );
    return fill($("paper"));
  }
  fill(
    $("paper"),
    file.blocks.map((block) => blockView(block, file.file, material.works[task.problem].notes)),
  );
  $("paper").scrollTop = 0;
  // By then the failing case has taken its share of the height.
  return queueMicrotask(() => $("paper").querySelector(".cursor")?.scrollIntoView({ block: "center" }));
}

function drawComments() {
  for (const old of $("paper").querySelectorAll(".chip")) old.remove();
  const { name } = desk.problems[state.task.problem];
  for (const row of current().rows.filter((own) => own.at && (own.problem ?? name) === name)) {
    lines.find(({ at }) => samePlace(at, row.at))?.element.after(chip(current().index, row, false));
  }
}

function drawCursor() {
  $("paper").querySelector(".cursor")?.classList.remove("cursor");
  const line = lines.find(({ at }) => samePlace(at, state.cursor))?.element;
  line?.classList.add("cursor");
  line?.scrollIntoView({ block: "nearest" });
}

/** @param {Place | null} at */
export function point(at) {
  state.cursor = at;
  announce("cursor");
}

/** @param {number} step */
export function moveCursor(step) {
  if (lines.length === 0) return $("paper").scrollBy(0, step * 60);
  const place = lines.findIndex(({ at }) => samePlace(at, state.cursor));
  const inView = () =>
    Math.max(
      0,
      lines.findIndex(({ element }) => element.getBoundingClientRect().top >= $("paper").getBoundingClientRect().top),
    );
  return point(lines[place < 0 ? inView() : Math.min(Math.max(place + step, 0), lines.length - 1)].at);
}

drawOn(["file"], drawFile);
drawOn(["file", "marks"], drawComments);
drawOn(["file", "cursor"], drawCursor);
