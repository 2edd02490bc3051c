// A game in words.

import { language, words } from "./language.js";

/** @import { Colour, Game, Heading, Played, Settings, TimeControl } from "./types.js" */

/** @type {Record<string, string>} */
let characterNames = {};

/** @param {Record<string, string>} names By language. */
export function setCharacterNames(names) {
  characterNames = names;
}

export function characterName() {
  return characterNames[language()] ?? characterNames.en ?? Object.values(characterNames)[0] ?? "";
}

/**
 * @param {Heading} game
 * @param {Colour} colour
 */
export function playerName(game, colour) {
  const player = game.players[colour];
  if (player.name) return player.name;
  if (player.engine) return characterName();
  return game.settings.level ? words().you : words().colours[colour];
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
  const personWon = game.settings.level && winner === nearColour(game);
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
  return alone ? words().yourTurn : words().toMove(name);
}

/**
 * Of two people, the one whose turn it is resigns.
 * @param {Game} game
 */
export function resignationText(game) {
  if (game.settings.level || !game.turn) return words().reallyResign;
  return words().reallyResigns(playerName(game, game.turn.player));
}

/** @param {Played} move */
export function moveText(move) {
  const colour = words().colours[move.colour];
  if (move.point === "pass") return `${colour} ${words().pass}`;
  return `${colour} ${move.point}: ${words().reasons[move.reason]}`;
}

/** @param {TimeControl | null} clock */
export function clockText(clock) {
  if (!clock) return words().noClock;
  const minutes = Math.round(clock.initial_ms / 600) / 100;
  return words().timeControl(minutes, clock.increment_ms / 1_000);
}

/** @param {Settings} settings */
export function settingsText({ rule, size, opening, clock }) {
  const swap2 = opening === "swap2" && words().openings.swap2;
  const parts = [words().rules[rule], `${size}×${size}`, swap2, clock && clockText(clock)];
  return parts.filter(Boolean).join(" · ");
}
