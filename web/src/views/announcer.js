// What a screen reader is told as the game goes on.

import { find, html } from "../dom.js";
import { words } from "../language.js";
import {
  characterName,
  colourName,
  hasEngine,
  moveText,
  nearColour,
  spoken,
  statusText,
} from "../text.js";
import { decisionNews, decisionTexts, instruction } from "./opening.js";

/** @import { Game } from "../types.js" */

const KEPT = 12;

/**
 * @param {string} text
 * @param {string} [lang]
 */
export function announce(text, lang) {
  const log = find("#announcer");
  log.append(html("p", { lang }, text));
  while (log.children.length > KEPT) log.firstElementChild?.remove();
}

/**
 * @param {Game} game
 * @param {Game | null} before
 */
export function announceChanges(game, before) {
  if (before?.revision === game.revision) return;
  if (!before || decisionTexts(before).at(-1)?.text !== decisionTexts(game).at(-1)?.text) {
    const colour = hasEngine(game) && words().youPlay(colourName(game, nearColour(game)));
    const news = decisionNews(game) || colour;
    if (news) announce(news);
  }
  if (before && game.moves.length < before.moves.length) announce(words().takenBack);
  for (const move of game.moves.slice(before?.moves.length ?? -1)) {
    announce(moveText(game, move));
  }
  for (const remark of game.remarks.slice(before?.remarks.length ?? -1)) {
    const { text, lang } = spoken(remark);
    announce(`${characterName(game)}: ${text}`, lang);
  }
  if (game.result) announce(`${statusText(game)} (${words().causes[game.result.cause]})`);
  else if (!game.turn?.engine) announce(statusText(game));
  if (instruction(game)) announce(instruction(game));
}
