// Building elements. Strings always become text nodes, so nothing here can parse markup.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child */

const DOUBLE_CLICK = { ms: 350, px: 16 };
let lastSaved = "";

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Those that are false or undefined are left out.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} [E=HTMLElement]
 * @param {string} selector
 * @param {new () => E} [type]
 * @param {ParentNode} root
 * @returns {E}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${selector}`);
  return /** @type {E} */ (element);
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
export function findAll(selector, root = document) {
  return [...root.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * Unlike `disabled`, this lets a button keep the keyboard's focus.
 * @param {HTMLElement} button
 * @param {boolean} usable
 */
export function setUsable(button, usable) {
  button.setAttribute("aria-disabled", String(!usable));
}

/**
 * @param {HTMLElement} button
 * @param {() => void} action
 */
export function onPress(button, action) {
  button.addEventListener("click", () => {
    if (button.getAttribute("aria-disabled") !== "true") action();
  });
}

/**
 * A key's name in lower case. Under Korean or Japanese input a key gives no Latin letter, so its
 * place decides.
 * @param {KeyboardEvent} event
 */
export function latinKey({ key, code }) {
  return (/^[ -~]$/.test(key) || !code.startsWith("Key") ? key : code.slice(3)).toLowerCase();
}

/**
 * Shows a dialog, and tells whether it was confirmed.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<boolean>}
 */
export function ask(dialog) {
  dialog.returnValue = "";
  const cancel = dialog.querySelector("[data-close]");
  if (cancel instanceof HTMLElement) cancel.onclick = () => dialog.close();
  if (!dialog.open) {
    dialog.showModal();
    // Giving the focus to a button at the foot has scrolled the title away.
    dialog.scrollTop = 0;
  }
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/**
 * The first click of a double click may close a dialog, open one, or change the screen. The second
 * is then not meant for what has come to lie under the pointer.
 */
export function ignoreStrayClicks() {
  /** @type {{area: Element | null, event: MouseEvent} | null} */
  let first = null;
  /** @param {MouseEvent} event */
  const check = (event) => {
    // A click by a key or a script has no count.
    if (event.detail === 0 || !(event.target instanceof Element)) return;
    const area = event.target.closest(".buttons, dialog, .points, main > *");
    const isRepeat = event.detail > 1 || (first && isClose(first.event, event));
    if (!isRepeat || !first) first = { area, event };
    else if (area !== first.area) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  addEventListener("click", check, { capture: true });
}

/**
 * Whether two clicks are one gesture, for a browser that does not count them.
 * @param {MouseEvent} first
 * @param {MouseEvent} second
 */
function isClose(first, second) {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_CLICK.ms && distance < DOUBLE_CLICK.px;
}

/**
 * @param {Blob} file
 * @param {string} name
 */
export function save(file, name) {
  // A browser may read the address after the click has returned, so it is kept until the next.
  URL.revokeObjectURL(lastSaved);
  lastSaved = URL.createObjectURL(file);
  html("a", { href: lastSaved, download: name }).click();
}
