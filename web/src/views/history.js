// The list of past games.

import { find, html } from "../dom.js";
import { language, words } from "../language.js";
import { nearColour, resultText, settingsText } from "../phrases.js";
import { emptyBoard, stone } from "./diagram.js";
import { nameTag } from "./players.js";
import { layoutOf, stonesAfter } from "./position.js";

/** @import { Api } from "../api.js" */
/** @import { Colour, Summary } from "../types.js" */

const PAGE = 24;

export class History {
  #root = find("#history");
  #api;
  /** @type {Summary[]} */
  #games = [];
  #hasOlder = false;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
  }

  /** @param {AbortSignal} signal */
  async open(signal) {
    this.#games = [];
    await this.loadOlder(signal);
    this.#root.hidden = false;
    this.draw();
    find("#history h2").focus();
  }

  close() {
    this.#root.hidden = true;
  }

  /** @param {AbortSignal} signal */
  async loadOlder(signal) {
    const last = this.#games.at(-1);
    /** @type {{games: Summary[]}} */
    const page = await this.#api.request(
      `games?limit=${PAGE}${last ? `&before=${last.id}` : ""}`,
      signal,
    );
    this.#games.push(...page.games);
    this.#hasOlder = page.games.length === PAGE;
    this.draw();
  }

  draw() {
    if (this.#root.hidden) return;
    // Opening the page sets up a board; one that was never played on is not worth listing.
    const played = this.#games.filter((game) => game.points.length > 0);
    find("#history ul").replaceChildren(...played.map(card));
    find("#no-games").hidden = played.length > 0 || this.#hasOlder;
    find("#older").hidden = !this.#hasOlder;
    document.title = `${words().labels.games} · Kifune`;
  }
}

/** @param {Summary} game */
function card(game) {
  const layout = layoutOf(game.settings);
  const diagram = emptyBoard(layout, false);
  const moves = game.points.map((point, index) => ({
    point,
    colour: /** @type {Colour} */ (index % 2 ? "white" : "black"),
    swapped_to: point === "swap" ? game.swapped_to : undefined,
  }));
  diagram.append(...stonesAfter(moves).map(({ point, colour }) => stone(point, layout, colour)));
  const date = new Date(game.created_ms).toLocaleString(language(), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const personWon = game.settings.level !== null && game.result?.winner === nearColour(game);
  const facts = html(
    "span",
    { class: "facts" },
    html("b", { class: personWon && "won" }, resultText(game)),
    html("span", { class: "side" }, ...nameTag(game, "black")),
    html("span", { class: "side" }, ...nameTag(game, "white")),
    html("small", {}, settingsText(game.settings)),
    html("small", {}, `${words().moveCount(game.points.length)} · ${date}`),
  );
  return html("li", {}, html("a", { href: `#/games/${game.id}` }, diagram, facts));
}
