// The language of the page.

import { findAll } from "./dom.js";
import { en } from "./languages/en.js";
import { ja } from "./languages/ja.js";
import { ko } from "./languages/ko.js";
import { recall } from "./preferences.js";

/** @type {Record<string, typeof en>} */
const LANGUAGES = { en, ko, ja };

/** The tag that `inLanguage` has put in force. @type {string | null} */
let imposed = null;

/** The language chosen here, or else the browser's first that the page has. */
export function language() {
  const tags = imposed === null ? [recall("language") ?? "", ...navigator.languages] : [imposed];
  return tags.map((tag) => tag.split("-")[0]).find((tag) => Object.hasOwn(LANGUAGES, tag)) ?? "en";
}

/** The languages to try a character in, which may speak one that the page has no words for. */
export function characterLanguages() {
  return [...(imposed === null ? [language()] : [imposed, imposed.split("-")[0]]), "en"];
}

/**
 * Does `work`, which must not wait, in another language. Each element on a host page has its own.
 * @template T
 * @param {string} tag
 * @param {() => T} work
 */
export function inLanguage(tag, work) {
  const before = imposed;
  imposed = tag.toLowerCase();
  try {
    return work();
  } finally {
    imposed = before;
  }
}

export function words() {
  return LANGUAGES[language()];
}

export function translatePage() {
  document.documentElement.lang = language();
  translate(document);
}

/**
 * Fills in the elements that name their words in `data-text` or `data-label`.
 * @param {ParentNode} root
 */
export function translate(root) {
  /** @type {Record<string, string>} */
  const labels = words().labels;
  for (const element of findAll("[data-text]", root)) {
    element.textContent = labels[element.dataset.text ?? ""];
  }
  for (const element of findAll("[data-label]", root)) {
    const label = labels[element.dataset.label ?? ""];
    element.setAttribute("aria-label", label);
    if (element instanceof HTMLButtonElement) element.title = label;
  }
}
