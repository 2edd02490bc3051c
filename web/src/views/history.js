// The list of past games. Its filter is in the address, and its place in the browser's history.

import { ApiError } from "../api.js";
import { ask, find, html, onPress, save, setUsable, svg } from "../dom.js";
import { language, words } from "../language.js";
import { nearColour, resultText, settingsText } from "../text.js";
import { debounced } from "../timers.js";
import { emptyBoard, stone } from "./diagram.js";
import { nameTag } from "./players.js";
import { layoutOf, stonesAfter } from "./position.js";

/** @import { Api } from "../api.js" */
/** @import { Colour, Summary } from "../types.js" */
/** @typedef {{count?: number, scroll?: number, opened?: string}} Place */

const PAGE = 24;
const LARGEST_REQUEST = 200;
const NEVER = new AbortController().signal;
const RESULTS = /** @type {const} */ (["unfinished", "finished", "won", "lost", "drawn"]);

export class History {
  #root = find("#history");
  #deletion = find("#deletion", HTMLDialogElement);
  #api;
  #navigate;
  #onError;
  #filter = new URLSearchParams();
  /** @type {Summary[]} */
  #games = [];
  #hasOlder = false;

  /**
   * @param {Api} api
   * @param {(step: (signal: AbortSignal) => Promise<void>) => void} navigate
   * @param {(error: unknown) => void} onError
   */
  constructor(api, navigate, onError) {
    this.#api = api;
    this.#onError = onError;
    this.#navigate = navigate;
    onPress(find("#older"), () => this.reload(this.#games.length + PAGE));
    onPress(find("#export-games"), () => this.#export(`export?${this.#query()}`, "kifune-games"));
    for (const name of Object.keys(filterOptions())) {
      const select = find(`#history [name=${name}]`, HTMLSelectElement);
      select.addEventListener("change", () => {
        if (select.value) this.#filter.set(name, select.value);
        else this.#filter.delete(name);
        history.replaceState(null, "", `#/games${this.#filter.size ? "?" : ""}${this.#filter}`);
        this.reload();
      });
    }
    // Once the address has changed, it is too late to write to this entry of the history.
    addEventListener("click", ({ target }) => {
      if (target instanceof Element) this.#keepPlace(target.closest("li")?.dataset.id);
    });
    addEventListener(
      "scroll",
      debounced(() => this.#keepPlace(history.state?.opened)),
    );
  }

  /**
   * @param {URLSearchParams} query
   * @param {AbortSignal} signal
   */
  async open(query, signal) {
    /** @type {Record<string, Record<string, string>>} */
    const options = filterOptions();
    const known = [...query].filter(([name, value]) => value && options[name]?.[value]);
    this.#filter = new URLSearchParams(known);
    /** @type {Place} */
    const { count = PAGE, scroll = 0, opened } = history.state ?? {};
    await this.#load(Math.max(count, PAGE), signal);
    const link = this.#root.querySelector(`[data-id="${opened}"] a`);
    (link instanceof HTMLElement ? link : find("#history h2")).focus({ preventScroll: true });
    scrollTo(0, scroll);
  }

  /** Lists the games afresh, if the list is shown. */
  reload(count = PAGE) {
    if (!this.#root.hidden) this.#navigate((signal) => this.#load(count, signal));
  }

  close() {
    this.#deletion.close();
    this.#root.hidden = true;
  }

  draw() {
    if (this.#root.hidden) return;
    for (const [name, labels] of Object.entries(filterOptions())) {
      const select = find(`#history [name=${name}]`, HTMLSelectElement);
      const options = Object.entries(labels).map(([value, text]) =>
        html("option", { value }, text),
      );
      select.replaceChildren(...options);
      select.value = this.#filter.get(name) ?? "";
    }
    find("#history ul").replaceChildren(...this.#games.map((game) => this.#card(game)));
    find("#no-games").hidden = this.#games.length > 0 || this.#hasOlder;
    find("#no-games").textContent = this.#filter.size ? words().noMatches : words().labels.noGames;
    find("#older").hidden = !this.#hasOlder;
    setUsable(find("#export-games"), this.#games.length > 0);
    document.title = `${words().labels.games} · Kifune`;
  }

  /** Opening the page sets up a board; one that was never played on is not worth listing. */
  #query() {
    return new URLSearchParams([...this.#filter, ["played", "true"], ["order", "moved"]]);
  }

  /**
   * Starts from the top each time, since a move in another tab changes the order.
   * @param {number} count
   * @param {AbortSignal} signal
   */
  async #load(count, signal) {
    /** @type {Summary[]} */
    const games = [];
    const query = this.#query();
    for (let isFull = true; isFull && games.length <= count; ) {
      const limit = Math.min(count + 1 - games.length, LARGEST_REQUEST);
      /** @type {{games: Summary[]}} */
      const page = await this.#api.request(`games?${query}&limit=${limit}`, signal);
      games.push(...page.games);
      query.set("before", games.at(-1)?.id ?? "");
      isFull = page.games.length === limit;
    }
    [this.#games, this.#hasOlder] = [games.slice(0, count), games.length > count];
    this.#root.hidden = false;
    this.draw();
  }

  /** @param {string | undefined} opened */
  #keepPlace(opened) {
    /** @type {Place} */
    const place = { count: this.#games.length, scroll: scrollY, opened };
    if (!this.#root.hidden) history.replaceState(place, "");
  }

  /**
   * @param {string} path
   * @param {string} name
   */
  #export(path, name) {
    const file = this.#api.send("GET", `games/${path}`, NEVER);
    file.then(({ value }) => save(value, `${name}.sgf`), this.#onError);
  }

  /** @param {Summary} game */
  async #delete(game) {
    find("#deletion p").replaceChildren(...facts(game));
    if (!(await ask(this.#deletion))) return;
    try {
      await this.#api.send("DELETE", `games/${game.id}`, NEVER);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "not_found")) throw error;
    }
    const place = this.#games.findIndex(({ id }) => id === game.id);
    this.#games = this.#games.filter(({ id }) => id !== game.id);
    this.draw();
    const links = this.#root.querySelectorAll("a");
    (links[place] ?? links[place - 1] ?? find("#history h2")).focus({ preventScroll: true });
  }

  /** @param {Summary} game */
  #card(game) {
    const { exportGame, deleteGame } = words().labels;
    const name = `kifune-${new Date(game.created_ms).toISOString().slice(0, 10)}-${game.id.slice(0, 6)}`;
    const about = html("span", { class: "facts" }, ...facts(game));
    return html(
      "li",
      { "data-id": game.id },
      html("a", { href: `#/games/${game.id}` }, thumbnail(game), about),
      iconButton("save", exportGame, () => this.#export(`${game.id}/export`, name)),
      iconButton("delete", deleteGame, () => this.#delete(game).catch(this.#onError)),
    );
  }
}

/** For each filter, its values and their labels. */
function filterOptions() {
  const { filters, gameNames } = words();
  const results = Object.fromEntries(RESULTS.map((result) => [result, filters[result]]));
  return { game: { "": filters.game, ...gameNames }, result: { "": filters.result, ...results } };
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {() => void} action
 */
function iconButton(icon, label, action) {
  const drawing = svg("svg", { class: "icon" }, svg("use", { href: `#icon-${icon}` }));
  const attributes = { type: "button", class: "quiet", "aria-label": label, title: label };
  const button = html("button", attributes, drawing);
  onPress(button, action);
  return button;
}

/** @param {Summary} game */
function thumbnail(game) {
  const layout = layoutOf(game.settings);
  const diagram = emptyBoard(layout, false);
  const { start } = game.settings;
  const blacks = start?.to_move === "white" ? 1 : 0;
  const moves = game.points.map((point, index) => ({
    point,
    colour: /** @type {Colour} */ (index % 2 === blacks ? "black" : "white"),
    swapped_to: point === "swap" ? game.swapped_to : undefined,
  }));
  diagram.append(
    ...stonesAfter(moves, start).map(({ point, colour }) => stone(point, layout, colour)),
  );
  return diagram;
}

/** @param {Summary} game */
function facts(game) {
  const date = new Date(game.moved_ms).toLocaleString(language(), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const personWon = game.settings.level !== null && game.result?.winner === nearColour(game);
  return [
    html("b", { class: personWon && "won" }, resultText(game)),
    html("span", { class: "side" }, ...nameTag(game, "black")),
    html("span", { class: "side" }, ...nameTag(game, "white")),
    html("small", {}, settingsText(game.settings)),
    html("small", {}, `${words().moveCount(game.points.length)} · ${date}`),
  ];
}
