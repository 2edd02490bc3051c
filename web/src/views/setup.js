// The new-game dialog, which remembers its last answers.

import { ask, find, html } from "../dom.js";
import { language, words } from "../language.js";
import { characterName, clockText } from "../phrases.js";
import { recall, remember } from "../preferences.js";

const DEFAULTS = {
  opponent: "engine",
  level: "novice",
  rule: "freestyle",
  colour: "black",
  opening: "free",
  size: "15",
  clock: "",
  name: "",
  opponent_name: "",
};
/** Minutes, and seconds added a move. */
const CLOCKS = ["", "1+0", "1+2", "3+2", "5+3", "10+5", "15+10", "30+30"];
const SIZES = Array.from({ length: 18 }, (_, i) => String(i + 5));

/** @typedef {typeof DEFAULTS} Answers */

/** @returns {Answers} */
function lastAnswers() {
  return { ...DEFAULTS, ...Object.fromEntries(new URLSearchParams(recall("setup") ?? "")) };
}

/** @param {string} clock */
function timeControl(clock) {
  const [minutes, seconds] = clock.split("+").map(Number);
  return clock ? { initial_ms: minutes * 60_000, increment_ms: seconds * 1_000 } : null;
}

/** The request for a game with the settings last chosen. */
export function lastSetup() {
  const { opponent, level, rule, colour, opening, size, clock, name, opponent_name } =
    lastAnswers();
  return {
    ...{ opponent, rule, colour, opening, name },
    ...(opponent === "engine" ? { level } : { opponent_name }),
    size: Number(size),
    clock: timeControl(clock),
    language: language(),
  };
}

/**
 * @param {"opponent" | "level" | "rule" | "colour" | "opening"} name
 * @param {Record<string, string>} options Value to label.
 */
function radioGroup(name, options) {
  const chosen = lastAnswers()[name];
  const buttons = Object.entries(options).map(([value, label]) => {
    const input = html("input", { type: "radio", name, value, checked: value === chosen });
    return html("label", {}, input, html("span", {}, label));
  });
  return html(
    "fieldset",
    { name: `${name}-group` },
    html("legend", {}, words().labels[name]),
    html("div", { class: "segments" }, ...buttons),
    html("small"),
  );
}

/**
 * @param {"size" | "clock"} name
 * @param {string[]} values
 * @param {(value: string) => string} label
 */
function fillSelect(name, values, label) {
  const select = find(`#setup [name=${name}]`, HTMLSelectElement);
  select.replaceChildren(...values.map((value) => html("option", { value }, label(value))));
  select.value = lastAnswers()[name];
}

/** @param {HTMLFormElement} form */
function readAnswers(form) {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/** @param {HTMLFormElement} form */
function showConsequences(form) {
  const answers = readAnswers(form);
  /** @type {Record<string, Record<string, string>>} */
  const notes = { rule: words().ruleNotes, opening: words().openingNotes };
  for (const [name, note] of Object.entries(notes)) {
    find(`[name=${name}-group] small`).textContent = note[answers.get(name) ?? ""];
  }
  find("[name=level-group]").hidden = answers.get("opponent") !== "engine";
  find("#second-name").hidden = answers.get("opponent") === "engine";
}

/** Asks for a new game's settings, and tells whether to start it with `lastSetup()`. */
export async function askSetup() {
  const form = find("#setup form", HTMLFormElement);
  find("#setup-options").replaceChildren(
    radioGroup("opponent", { engine: characterName(), person: words().friend }),
    radioGroup("level", words().levels),
    radioGroup("rule", words().rules),
    radioGroup("colour", words().colours),
    radioGroup("opening", words().openings),
  );
  fillSelect("size", SIZES, (size) => `${size} × ${size}`);
  fillSelect("clock", CLOCKS, (clock) => clockText(timeControl(clock)));
  find("#setup [name=name]", HTMLInputElement).value = lastAnswers().name;
  find("#setup [name=opponent_name]", HTMLInputElement).value = lastAnswers().opponent_name;
  form.onchange = () => showConsequences(form);
  showConsequences(form);
  const confirmed = await ask(find("#setup", HTMLDialogElement));
  if (confirmed) remember("setup", readAnswers(form).toString());
  return confirmed;
}
