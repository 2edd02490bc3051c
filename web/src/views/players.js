// The two players' names and clocks.

import { find, html } from "../dom.js";
import { words } from "../language.js";
import { colourName, nearColour, opposite, playerName } from "../text.js";

/** @import { Colour, Game, Heading } from "../types.js" */

const LOW_MS = 15_000;

/**
 * @param {Game} game
 * @param {ParentNode} root
 * @returns {[HTMLElement, Colour][]}
 */
function seats(game, root = document) {
  const near = nearColour(game);
  return [
    [find("#near-player", HTMLElement, root), near],
    [find("#far-player", HTMLElement, root), opposite(near)],
  ];
}

/**
 * @param {Heading} game
 * @param {Colour} colour
 */
export function colourDot(game, colour) {
  return html("span", {
    class: `dot ${colour} ${game.settings.game}`,
    role: "img",
    "aria-label": colourName(game, colour),
  });
}

/**
 * A player's colour and name, and the engine's level.
 * @param {Heading} game
 * @param {Colour} colour
 */
export function nameTag(game, colour) {
  const level = game.players[colour].engine ? game.settings.level : null;
  const parts = [colourDot(game, colour), html("bdi", { class: "name" }, playerName(game, colour))];
  if (level === null) return parts;
  const text =
    typeof level === "number" ? `${words().labels.level} ${level}` : words().levels[level];
  return [...parts, html("span", { class: "level" }, text)];
}

/**
 * @param {Game} game
 * @param {ParentNode} root
 */
export function drawPlayers(game, root = document) {
  for (const [row, colour] of seats(game, root)) {
    row.classList.toggle("active", game.turn?.player === colour);
    row.replaceChildren(...nameTag(game, colour));
    if (game.settings.clock) row.append(html("span", { class: "clock", role: "timer" }));
  }
}

/**
 * @param {Game} game
 * @param {number} ageMs The time since `game` came from the service.
 * @returns {boolean} Whether the running clock has reached zero.
 */
export function drawClocks(game, ageMs) {
  let isOut = false;
  for (const [row, colour] of seats(game)) {
    const clock = row.querySelector(".clock");
    const runs = game.turn?.player === colour && game.turn.clock_running;
    const left = Math.max((game.players[colour].time_ms ?? 0) - (runs ? ageMs : 0), 0);
    const text = clockFace(left);
    if (clock && clock.textContent !== text) clock.textContent = text;
    clock?.classList.toggle("low", left < LOW_MS);
    isOut ||= runs && left === 0;
  }
  return isOut;
}

/** @param {number} ms */
function clockFace(ms) {
  const seconds = String(Math.floor(ms / 1_000) % 60).padStart(2, "0");
  const tenths = ms < LOW_MS ? `.${Math.floor(ms / 100) % 10}` : "";
  return `${Math.floor(ms / 60_000)}:${seconds}${tenths}`;
}
