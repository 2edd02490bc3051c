// From the element's attributes to a request for a game. The engine judges their values.

/** Those that are one of a few words, or a number. */
const WORDS = ["game", "rule", "size", "opening", "level", "colour", "opponent", "seed"];
const TEXTS = ["moves", "name"];
const NUMBERS = ["size", "seed"];
/** What the board calls Black and White in Hex. */
const HEX_COLOURS = new Map([
  ["red", "black"],
  ["blue", "white"],
]);
const WHOLE_NUMBER = /^\d{1,10}$/;

/** A change of any of these starts a new game. */
export const GAME_ATTRIBUTES = [...WORDS, ...TEXTS, "color", "character"];

/**
 * An empty attribute counts as none, since templates often write one for a value that is not set.
 * @param {Element} element
 * @param {string} name
 */
function given(element, name) {
  return element.getAttribute(name)?.trim() || undefined;
}

/**
 * @param {Element} element
 * @returns {Record<string, string | number>} All of a new game but its character and language.
 */
export function settingsOf(element) {
  /** @type {Record<string, string | number>} */
  const settings = {};
  for (const name of WORDS) {
    const text = given(element, name) ?? (name === "colour" ? given(element, "color") : undefined);
    if (text === undefined) continue;
    const word = text.normalize("NFKC").toLowerCase();
    const isNumber = WHOLE_NUMBER.test(word);
    if (NUMBERS.includes(name) && !isNumber) {
      throw new Error(`${name}: ${JSON.stringify(text)} is not a whole number of up to 10 digits`);
    }
    settings[name] = isNumber && [...NUMBERS, "level"].includes(name) ? Number(word) : word;
  }
  const colour = settings.game === "hex" && HEX_COLOURS.get(String(settings.colour));
  if (colour) settings.colour = colour;
  for (const name of TEXTS) {
    const text = given(element, name);
    if (text !== undefined) settings[name] = text;
  }
  return settings;
}

/**
 * A character that comes with the engine has an id, and any other has an address.
 * @param {Element} element
 * @returns {{id?: string, address?: URL}}
 */
export function characterOf(element) {
  const text = given(element, "character");
  if (text === undefined) return {};
  if (!/[./:]/.test(text)) return { id: text.toLowerCase() };
  if (!URL.canParse(text, element.baseURI)) {
    throw new Error(`character: ${JSON.stringify(text)} is not an address`);
  }
  return { address: new URL(text, element.baseURI) };
}

/**
 * The element's own language, or that of the page around it, or else the browser's.
 * @param {Element} element
 */
export function languageOf(element) {
  const around = element.closest("[lang]") ?? document.documentElement;
  const tag = given(element, "language") ?? given(around, "lang") ?? navigator.language;
  return tag.replaceAll("_", "-");
}
