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
 * @param {ParentNode} root
 */
export function announce(text, lang, root = document) {
  const log = find("#announcer", HTMLElement, root);
  log.append(html("p", { lang }, text));
  while (log.children.length > KEPT) log.firstElementChild?.remove();
}

/**
 * @param {Game} game
 * @param {Game | null} before
 * @param {ParentNode} root
 */
export function announceChanges(game, before, root = document) {
  /** @type {(text: string, lang?: string) => void} */
  const say = (text, lang) => announce(text, lang, root);
  if (before?.revision === game.revision) return;
  if (!before || decisionTexts(before).at(-1)?.text !== decisionTexts(game).at(-1)?.text) {
    const colour = hasEngine(game) && words().youPlay(colourName(game, nearColour(game)));
    const news = decisionNews(game) || colour;
    if (news) say(news);
  }
  if (before && game.moves.length < before.moves.length) say(words().takenBack);
  for (const move of game.moves.slice(before?.moves.length ?? -1)) {
    say(moveText(game, move));
  }
  for (const remark of game.remarks.slice(before?.remarks.length ?? -1)) {
    const { text, lang } = spoken(remark);
    say(`${characterName(game)}: ${text}`, lang);
  }
  if (game.result) say(`${statusText(game)} (${words().causes[game.result.cause]})`);
  else if (!game.turn?.engine) say(statusText(game));
  if (instruction(game)) say(instruction(game));
}
