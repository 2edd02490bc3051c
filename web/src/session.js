// One game, kept in step with the service. It draws nothing.

import { Refusal } from "./api.js";
import { language } from "./language.js";

/** @import { Api } from "./api.js" */
/** @import { Choice, Game, Report } from "./types.js" */

/**
 * @typedef {object} Listener
 * @property {(before: Game | null) => void} onGame Called with the state that it replaces.
 * @property {() => void} onChange Anything else has changed.
 * @property {(error: unknown) => void} onError
 * @property {(signal: AbortSignal) => Promise<void>} beforeReply
 */

const HINT_MS = 700;

export class Session {
  /** @type {Game | null} */
  game = null;
  /** When `game` arrived, on the `performance.now()` scale. */
  receivedAt = 0;
  /** The point of a move that is on its way. @type {string | null} */
  sending = null;
  /** @type {Report | "wanted" | null} */
  hint = null;
  #api;
  #listener;
  /** What the session is doing now. A new task ends the old one. */
  #task = new AbortController();
  #busy = false;
  #changing = false;

  /**
   * @param {Api} api
   * @param {Listener} listener
   */
  constructor(api, listener) {
    this.#api = api;
    this.#listener = listener;
  }

  /** Whether a person may act on the board now. */
  get awaitsPerson() {
    return this.game?.turn?.engine === false && !this.#changing;
  }

  /** @param {Game} game */
  open(game) {
    this.game = null;
    this.#run(async () => game);
  }

  close() {
    this.#task.abort();
    this.game = null;
  }

  /** Catches up with a fallen flag, or with another tab. */
  refresh() {
    if (this.game && !this.#busy) this.#run((signal) => this.#fetch(signal));
  }

  /** @param {string} point */
  play(point) {
    this.#change("moves", { point }, point);
  }

  swap() {
    this.#change("moves", { point: "swap" });
  }

  /** @param {Choice} choice */
  choose(choice) {
    this.#change("choice", { choice });
  }

  takeBack() {
    this.#change("take-back");
  }

  resign() {
    this.#change("resign");
  }

  askHint() {
    const game = this.game;
    if (!game || !this.awaitsPerson) return;
    const { game: kind, rule, size, opening } = game.settings;
    const moves = game.moves.map((move) => move.point).join(" ");
    const body = { game: kind, rule, size, opening, moves };
    this.#run(async (signal) => {
      this.hint = "wanted";
      this.#listener.onChange();
      this.hint = await this.#api.request("analysis", signal, { ...body, time_ms: HINT_MS });
      return null;
    });
  }

  /**
   * @param {string} action
   * @param {object} fields
   * @param {string | null} point
   */
  #change(action, fields = {}, point = null) {
    const seen = this.game;
    if (!seen || this.#changing) return;
    this.#run(async (signal) => {
      this.#changing = true;
      this.sending = point;
      this.#listener.onChange();
      const game = await this.#post(seen, action, fields, signal);
      // The engine's move may have been stored just as the person pressed the button.
      const overtaken = seen.turn?.engine && game.turn && game.moves.length > seen.moves.length;
      return overtaken ? this.#post(game, action, fields, signal) : game;
    });
  }

  /**
   * The game after `action`, or as it now stands if it had moved on.
   * @param {Game} game
   * @param {string} action
   * @param {object} fields
   * @param {AbortSignal} signal
   * @returns {Promise<Game>}
   */
  async #post(game, action, fields, signal) {
    const body = { ...fields, revision: game.revision, language: language() };
    try {
      return await this.#api.request(`games/${game.id}/${action}`, signal, body);
    } catch (error) {
      if (!(error instanceof Refusal && ["stale", "game_over"].includes(error.code))) throw error;
      return this.#fetch(signal);
    }
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Game>}
   */
  #fetch(signal) {
    return this.#api.request(`games/${this.game?.id}`, signal);
  }

  /**
   * Shows the game that `step` leads to, then lets the engine take its turns.
   * @param {(signal: AbortSignal) => Promise<Game | null>} step
   */
  async #run(step) {
    this.#task.abort();
    this.#task = new AbortController();
    const signal = this.#task.signal;
    this.#settle();
    this.#busy = true;
    try {
      let game = await step(signal);
      while (game && !signal.aborted) {
        this.#accept(game);
        if (!game.turn?.engine) break;
        await this.#listener.beforeReply(signal);
        game = await this.#post(game, "reply", {}, signal);
      }
    } catch (error) {
      if (!signal.aborted) this.#listener.onError(error);
    }
    if (signal.aborted) return;
    this.#busy = false;
    this.#settle();
    this.#listener.onChange();
  }

  #settle() {
    this.#changing = false;
    this.sending = null;
    if (this.hint === "wanted") this.hint = null;
  }

  /** @param {Game} game */
  #accept(game) {
    const before = this.game;
    if (before?.revision !== game.revision) this.hint = null;
    this.game = game;
    this.receivedAt = performance.now();
    this.#settle();
    this.#listener.onGame(before);
  }
}
