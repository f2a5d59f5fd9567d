// Builds elements. Text is always added as text.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {(Child | Child[])[]} children */
const present = (children) => children.flat().filter((child) => typeof child === "string" || child instanceof Node);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | Partial<HTMLElementTagNameMap[K]>} properties A string is its classes.
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, properties = "", ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...present(children));
  return element;
}

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ ($(id));

/**
 * Replaces an element's content. A field that is being typed in keeps its text and the focus.
 * @param {HTMLElement} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const active = document.activeElement;
  const typed = active instanceof HTMLInputElement && active.name && element.contains(active) ? active : null;
  typed?.classList.add("replaced");
  element.replaceChildren(...present(children));
  const again = typed && [...element.querySelectorAll("input")].find((input) => input.name === typed.name);
  if (again) {
    again.focus();
    if (typed.value === typed.defaultValue) again.select();
    else again.value = typed.value;
  }
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} action
 */
export function button(label, action, className = "", title = "") {
  const element = h("button", { type: "button", className, title }, label);
  element.addEventListener("click", (event) => {
    event.stopPropagation();
    // After a click, Enter is the desk's key again and not this button's.
    if (event.detail > 0) element.blur();
    action();
  });
  return element;
}

/**
 * A field whose text is taken on Enter, or on leaving it. Escape gives up.
 * @param {string} name Tells it from every other field.
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => void} take
 */
export function entry(name, label, value, take, placeholder = "") {
  const input = h("input", { name, defaultValue: value, placeholder, ariaLabel: label, autocomplete: "off" });
  const commit = () => {
    if (input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    take(input.value.trim());
  };
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") input.value = input.defaultValue;
    if (event.key === "Enter") commit();
    if (event.key === "Escape" || event.key === "Enter") input.blur();
  });
  // Neither a redrawing nor a look at another window means that the text is finished.
  input.addEventListener("blur", () => input.classList.contains("replaced") || !document.hasFocus() || commit());
  return input;
}

/**
 * Only for HTML that the desk itself wrote, with everything of a student's escaped.
 * @param {string} className
 * @param {string} html
 */
export const rendered = (className, html) => h("div", { className, innerHTML: html });

/** @param {string} key */
export const kbd = (key) => h("kbd", "", key);
/** @param {number | null | undefined} number */
export const points = (number) => (typeof number === "number" ? String(Math.round(number * 100) / 100) : "–");
/** @param {number | null} number */
export const signed = (number) => (number ? `${number > 0 ? "+" : "−"}${points(Math.abs(number))}` : "");
/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @param {string} verdict */
export const badge = (verdict) => h("span", `verdict ${verdict}`, verdict);
