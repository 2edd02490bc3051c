// What this browser remembers. Games themselves are the service's to keep.

import { HOME, IS_STATIC } from "./place.js";

/** `desk` holds the analysis board's settings, under the name that browsers have stored. */
/** @typedef {"language" | "theme" | "numbers" | "setup" | "game" | "token" | "study" | "desk" | "explorer" | "puzzles" | "teaching" | "learnt"} Name */

const PREFIX = `kifune.1.${IS_STATIC ? HOME : ""}`;

/**
 * Holds the values for this visit, since a browser may refuse to store them.
 * @type {Map<Name, string>}
 */
const current = new Map();

/** @param {Name} name */
export function recall(name) {
  try {
    return current.get(name) ?? localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/**
 * @param {Name} name
 * @param {string} value
 */
export function remember(name, value) {
  current.set(name, value);
  try {
    localStorage.setItem(PREFIX + name, value);
  } catch {
    // `current` has it.
  }
}
