// The new-game dialog, which remembers its last answers.

import { ask, find, html } from "../dom.js";
import { language, words } from "../language.js";
import { recall, remember } from "../preferences.js";
import { clockText, colourNames, localName } from "../text.js";
import { castTools } from "./cast.js";

/** @import { Position } from "../analysis/types.js" */
/** @import { Cast } from "../cast.js" */
/** @import { GameKind, Settings } from "../types.js" */

const DEFAULTS = {
  game: "gomoku",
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
/** What each game offers, and starts from. Its first opening is the usual one. */
const GAMES = /** @type {const} */ ({
  gomoku: { size: "15", largest: 22, openings: ["free", "swap", "swap2", "pro", "long_pro"] },
  hex: { size: "11", largest: 19, openings: ["swap", "free"] },
});
const RENJU_OPENINGS = /** @type {const} */ (["taraguchi10", "soosyrv8", "yamaguchi", "rif"]);
/** These measure from the centre, so the board must have one, and room around it. */
const CENTRED = [...RENJU_OPENINGS, "pro", "long_pro"];
const SMALLEST = 5;
const SMALLEST_CENTRED = 9;
/** An opening rule can take over from so many moves. */
const MOST_OPENING_MOVES = 4;

/** An opponent is `person`, or `engine` for the default character, or this and another's id. */
const PLAYING_AS = "engine:";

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

/**
 * The request for a game with the settings last chosen.
 * @param {Cast} cast
 */
export function lastSetup(cast) {
  return requestFor(lastAnswers(), cast);
}

/**
 * @param {Cast} cast
 * @param {string} opponent
 */
function characterOf(cast, opponent) {
  return cast.all.find(({ id }) => PLAYING_AS + id === opponent);
}

/**
 * @param {Answers} answers
 * @param {Cast} cast
 */
function requestFor(answers, cast) {
  const { game, opponent, level, rule, colour, opening, size, clock, name, opponent_name } =
    answers;
  return {
    ...{ game, colour, opening, name },
    ...(game === "gomoku" && { rule }),
    ...(opponent === "person"
      ? { opponent, opponent_name }
      : { level, character: characterOf(cast, opponent)?.id }),
    size: Number(size),
    clock: timeControl(clock),
    language: language(),
  };
}

/**
 * @param {"game" | "opponent" | "level" | "rule" | "colour" | "opening"} name
 * @param {Record<string, string>} options Value to label.
 */
function radioGroup(name, options, chosen = lastAnswers()[name]) {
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
 * @param {Cast} cast
 * @param {string} wanted What to choose, if it is still on offer.
 */
function opponentGroup(cast, wanted) {
  /** @param {string} name */
  const isShared = (name) => cast.all.filter(({ names }) => localName(names) === name).length > 1;
  const characters = cast.all.map(({ id, names }) => [
    id === cast.default ? "engine" : PLAYING_AS + id,
    isShared(localName(names)) ? `${localName(names)} (${id})` : localName(names),
  ]);
  const options = { ...Object.fromEntries(characters), person: words().friend };
  const group = radioGroup("opponent", options, wanted in options ? wanted : "engine");
  /** @param {string} [id] */
  const redraw = (id) => {
    const [old, form] = [find("[name=opponent-group]"), find("#setup form", HTMLFormElement)];
    const hadFocus = old.contains(document.activeElement);
    old.replaceWith(opponentGroup(cast, id ? PLAYING_AS + id : answersIn(form).opponent));
    if (hadFocus) find("[name=opponent]:checked").focus();
    form.dispatchEvent(new Event("change"));
  };
  const chosen = () => characterOf(cast, find("[name=opponent]:checked", HTMLInputElement).value);
  cast.onChange = redraw;
  group.append(...castTools(cast, chosen));
  return group;
}

/**
 * @param {"size" | "clock"} name
 * @param {string[]} values
 * @param {(value: string) => string} label
 */
function fillSelect(name, values, label, chosen = lastAnswers()[name]) {
  const select = find(`#setup [name=${name}]`, HTMLSelectElement);
  select.replaceChildren(...values.map((value) => html("option", { value }, label(value))));
  select.value = chosen;
}

/** @param {HTMLFormElement} form */
function readAnswers(form) {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/**
 * @param {HTMLFormElement} form
 * @returns {Answers}
 */
function answersIn(form) {
  return { ...DEFAULTS, ...Object.fromEntries(readAnswers(form)) };
}

/**
 * Offers the colours, openings and sizes of the game and rule that are chosen.
 * @param {HTMLFormElement} form
 * @param {Pick<Answers, "size" | "opening">} [wanted] What to choose, if it is on offer.
 */
function fitToGame(form, wanted) {
  const answers = readAnswers(form);
  /** @type {GameKind} */
  const game = answers.get("game") === "hex" ? "hex" : "gomoku";
  const { size, openings: usual } = GAMES[game];
  const isRenju = game === "gomoku" && answers.get("rule") === "renju";
  /** @type {Settings["opening"][]} */
  const openings = isRenju ? ["free", ...RENJU_OPENINGS, "swap", "swap2"] : [...usual];
  const chosen = wanted ?? (game === lastAnswers().game ? lastAnswers() : { size, opening: "" });
  const opening = openings.find((name) => name === chosen.opening) ?? openings[0];
  const colours = radioGroup("colour", colourNames(game), answers.get("colour") ?? undefined);
  find("[name=colour-group]").replaceWith(colours);
  const labels = Object.fromEntries(openings.map((name) => [name, words().opening.names[name]]));
  find("[name=opening-group]").replaceWith(radioGroup("opening", labels, opening));
  fitSizes(game, opening, chosen.size);
}

/**
 * @param {GameKind} game
 * @param {string} opening
 * @param {string} wanted
 */
function fitSizes(game, opening, wanted) {
  const { size, largest } = GAMES[game];
  const sizes = Array.from({ length: largest - SMALLEST + 1 }, (_, i) => SMALLEST + i)
    .filter((side) => !CENTRED.includes(opening) || (side % 2 === 1 && side >= SMALLEST_CENTRED))
    .map(String);
  fillSelect("size", sizes, (side) => `${side} × ${side}`, sizes.includes(wanted) ? wanted : size);
}

/**
 * @param {HTMLFormElement} form
 * @param {Cast} cast
 * @param {Position} [position]
 */
function showConsequences(form, cast, position) {
  const answers = readAnswers(form);
  const isHex = answers.get("game") === "hex";
  const { gameNotes, ruleNotes, opening, hexOpeningNotes } = words();
  /** @type {Record<string, Record<string, string>>} */
  const notes = {
    game: gameNotes,
    rule: ruleNotes,
    opening: isHex ? hexOpeningNotes : opening.notes,
  };
  for (const [name, note] of Object.entries(notes)) {
    find(`[name=${name}-group] small`).textContent = note[answers.get(name) ?? ""] ?? "";
  }
  find("[name=game-group]").hidden = Boolean(position);
  find("[name=rule-group]").hidden = isHex || Boolean(position);
  find("[name=opening-group]").hidden = Boolean(position && !canOpen(position));
  find("#size-option").hidden = Boolean(position);
  find("[name=level-group]").hidden = answers.get("opponent") === "person";
  find("#second-name").hidden = answers.get("opponent") !== "person";
  find("#remove-character").hidden = !characterOf(cast, answers.get("opponent") ?? "")?.removable;
}

/** @param {Position} position */
function canOpen({ game, black, white, moves }) {
  return game === "gomoku" && !black && !white && moves.split(" ").length <= MOST_OPENING_MOVES;
}

/**
 * Asks for a new game's settings, and gives the request for it, or null. A game from a position has
 * that position's board, and its answers are not remembered.
 * @param {Cast} cast
 * @param {{position: Position, to_move: string}} [scene]
 */
export async function askSetup(cast, scene) {
  const position = scene?.position;
  find("#setup-title").textContent = words().labels[scene ? "playFromHere" : "newGame"];
  const form = find("#setup form", HTMLFormElement);
  find("#setup-options").replaceChildren(
    radioGroup("game", words().gameNames, position?.game),
    opponentGroup(cast, lastAnswers().opponent),
    radioGroup("level", words().levels),
    radioGroup("rule", words().rules, position?.rule ?? undefined),
    radioGroup("colour", words().colours, scene?.to_move),
    radioGroup("opening", {}),
  );
  fitToGame(form, position && { size: String(position.size), opening: position.opening ?? "" });
  fillSelect("clock", CLOCKS, (clock) => clockText(timeControl(clock)));
  find("#setup [name=name]", HTMLInputElement).value = lastAnswers().name;
  find("#setup [name=opponent_name]", HTMLInputElement).value = lastAnswers().opponent_name;
  form.onchange = ({ target }) => {
    const [changed, now] = [target instanceof HTMLInputElement && target.name, answersIn(form)];
    if (changed === "game") fitToGame(form);
    if (changed === "rule") fitToGame(form, now);
    if (changed === "opening")
      fitSizes(now.game === "hex" ? "hex" : "gomoku", now.opening, now.size);
    showConsequences(form, cast, position);
  };
  showConsequences(form, cast, position);
  // Another tab may have added or removed one.
  cast.refresh().catch(() => {});
  if (!(await ask(find("#setup", HTMLDialogElement)))) return null;
  const request = requestFor(answersIn(form), cast);
  if (position) return { ...request, ...position, opening: request.opening };
  remember("setup", readAnswers(form).toString());
  return request;
}
