// A game in words.

import { characterLanguages, language, words } from "./language.js";

/** @import { ApiError } from "./api.js" */
/** @import { Colour, Game, GameKind, Heading, Played, Remark, Settings, TimeControl } from "./types.js" */

/**
 * The best of a character's languages for the person.
 * @param {Record<string, string>} texts By language.
 */
function bestTag(texts) {
  const tags = Object.keys(texts);
  return characterLanguages()
    .flatMap((wanted) => tags.filter((tag) => tag.toLowerCase() === wanted))
    .at(0);
}

/** @param {Record<string, string>} names A character's, by language. */
export function localName(names) {
  return names[bestTag(names) ?? Object.keys(names)[0]] ?? "";
}

/** @param {Heading} game */
export function characterName(game) {
  return localName(game.settings.character_names);
}

/**
 * Whether a person plays the engine, and not another person.
 * @param {Heading} game
 */
export function hasEngine(game) {
  return game.settings.level !== null;
}

/**
 * A remark in the language that the character would now say it in.
 * @param {Remark} remark
 */
export function spoken({ texts, language: said }) {
  const lang = bestTag(texts) ?? said;
  return { lang, text: texts[lang] };
}

/**
 * In Hex, Black and White go by the names of Red and Blue.
 * @param {GameKind} game
 */
export function colourNames(game) {
  return { ...words().colours, ...(game === "hex" && words().hexColours) };
}

/**
 * @param {Heading} game
 * @param {Colour} colour
 */
export function colourName(game, colour) {
  return colourNames(game.settings.game)[colour];
}

/**
 * @param {Heading} game
 * @param {Colour} colour
 */
export function playerName(game, colour) {
  const player = game.players[colour];
  if (player.name) return player.name;
  if (player.engine) return characterName(game);
  return hasEngine(game) ? words().you : colourName(game, colour);
}

/**
 * The colour of the person who plays the engine, or Black between two people.
 * @param {Heading} game
 * @returns {Colour}
 */
export function nearColour(game) {
  return game.players.black.engine ? "white" : "black";
}

/** @param {Heading} game */
export function resultText(game) {
  const winner = game.result?.winner;
  if (!winner) return game.result ? words().draw : words().inProgress;
  const personWon = hasEngine(game) && winner === nearColour(game);
  return personWon ? words().youWin : words().wins(playerName(game, winner));
}

/** @param {Game} game */
export function statusText(game) {
  const turn = game.turn;
  if (!turn) return resultText(game);
  const name = playerName(game, turn.player);
  const alone = game.settings.level !== null;
  if (turn.engine) return words().thinking(name);
  if (turn.task === "place") return words().place(words().colours[turn.stone]);
  if (turn.task === "choose") return alone ? words().chooseColour : words().chooses(name);
  const { declaring, offering, picking, addressed } = words().opening;
  const task =
    (turn.task === "declare" && declaring) ||
    (turn.task === "offer" && offering(game.offers.length + 1, game.offer_count ?? 0)) ||
    (turn.task === "pick" && picking);
  if (task) return alone ? task : addressed(name, task);
  const status = alone ? words().yourTurn : words().toMove(name);
  return turn.can_swap ? words().orSwap(status) : status;
}

/**
 * Of two people, the one whose turn it is resigns.
 * @param {Game} game
 */
export function resignationText(game) {
  if (hasEngine(game) || !game.turn) return words().reallyResign;
  return words().reallyResigns(playerName(game, game.turn.player));
}

/**
 * @param {Colour} colour
 * @returns {Colour}
 */
export function opposite(colour) {
  return colour === "black" ? "white" : "black";
}

/** @param {string} point A point, or a move that has none. */
export function pointText(point) {
  if (point === "swap-sides") return words().swap;
  return point === "pass" || point === "swap" ? words()[point] : point;
}

/**
 * @param {Heading} game
 * @param {Played} move
 */
export function moveText(game, move) {
  const played = `${colourName(game, move.colour)} ${pointText(move.point)}`;
  if (move.point === "pass") return played;
  const reason = move.swapped_to
    ? words().swappedTo(move.swapped_to)
    : words().reasons[move.reason];
  return `${played}: ${reason}`;
}

/** @param {Settings} settings */
export function rulesText({ rule }) {
  return rule ? words().ruleNotes[rule] : words().gameNotes.hex;
}

/** @param {TimeControl | null} clock */
export function clockText(clock) {
  if (!clock) return words().noClock;
  const minutes = Math.round(clock.initial_ms / 600) / 100;
  return words().timeControl(minutes, clock.increment_ms / 1_000);
}

/** @param {Settings} settings */
export function settingsText({ game, rule, size, opening, start, clock }) {
  const parts = [
    rule ? words().rules[rule] : words().gameNames[game],
    `${size}×${size}`,
    opening !== "free" && words().opening.names[opening],
    start && words().opening.fromPosition,
    clock && clockText(clock),
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * A refusal in the page's language. A cause that the page has no words for is quoted as it came.
 * @param {Pick<ApiError, "code" | "message" | "detail">} refusal
 */
export function errorText({ code, message, detail }) {
  const { codes, kinds, places } = words().errors;
  const cause = kinds[detail.kind]?.(detail);
  if (language() === "en") return cause ?? message;
  if (!cause) return `${codes[code] ?? codes.bad_request} (${message})`;
  const place = Object.keys(places).filter((name) => name in detail);
  if (place.length === 0) return cause;
  return `${place.map((name) => places[name](detail[name])).join(" ")}: ${cause}`;
}
