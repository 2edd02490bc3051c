// One game, kept in step with the service. It draws nothing.

import { ApiError } from "./api.js";
import { language } from "./language.js";
import { positionOf } from "./views/position.js";

/** @import { Api } from "./api.js" */
/** @import { Choice, Colour, Game, Report } from "./types.js" */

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
  /**
   * What the person has asked for, which follows any move that is on its way.
   * @type {"take-back" | "resign" | null}
   */
  queued = null;
  #api;
  #listener;
  #language;
  /** What the session is doing now. A new task ends the old one. */
  #task = new AbortController();
  #busy = false;
  /** The action that is on its way. @type {string | null} */
  #changing = null;
  /** @type {Game | null} */
  #resignedIn = null;

  /**
   * @param {Pick<Api, "request">} api
   * @param {Listener} listener
   * @param {() => string} speaks The character's language.
   */
  constructor(api, listener, speaks = language) {
    this.#language = speaks;
    this.#api = api;
    this.#listener = listener;
  }

  /** Whether a person may act on the board now. */
  get awaitsPerson() {
    return this.game?.turn?.engine === false && !this.#changing;
  }

  /** Whether anything is on its way: a change, the engine's answer to it, or a hint. */
  get isBusy() {
    return this.#busy;
  }

  /** Whether a move, or a swap, is on its way. */
  get isMoving() {
    return this.#changing === "moves";
  }

  /** Whether it is the engine's turn, and the service has failed to take it. */
  get isStalled() {
    return this.game?.turn?.engine === true && !this.#busy;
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

  /** Catches up with a fallen flag, another tab, or a reply that failed. */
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

  /** @param {number} count Of fifth moves. */
  declare(count) {
    this.#change("choice", { count });
  }

  takeBack() {
    this.#want("take-back");
  }

  /** @param {Game} seen The game as it stood when the person asked, which says who that was. */
  resign(seen) {
    this.#resignedIn = seen;
    this.#want("resign");
  }

  askHint() {
    const game = this.game;
    if (!game || !this.awaitsPerson) return;
    const body = positionOf(game);
    this.#run(async (signal) => {
      this.hint = "wanted";
      this.#listener.onChange();
      this.hint = await this.#api.request("analysis", signal, { ...body, time_ms: HINT_MS });
      return null;
    });
  }

  /** @param {"take-back" | "resign"} queued */
  #want(queued) {
    if (!this.game || this.queued === "resign") return;
    if (!this.#changing) return this.#change(null, {}, null, queued);
    this.queued = queued;
    this.#listener.onChange();
  }

  /**
   * Sends `action`, and then whatever has been queued by the time that it is answered.
   * @param {string | null} action
   * @param {object} fields
   * @param {string | null} point
   * @param {Session["queued"]} queued
   */
  #change(action, fields = {}, point = null, queued = null) {
    const seen = this.game;
    if (!seen || this.#changing) return;
    this.#run(async (signal) => {
      [this.#changing, this.sending, this.queued] = [action ?? queued, point, queued];
      this.#listener.onChange();
      let game = seen;
      try {
        if (action) game = await this.#post(seen, action, fields, signal);
      } catch (error) {
        if (this.queued !== "resign" || signal.aborted) throw error;
      }
      // A move that never arrived needs no taking back.
      const hasGrown =
        game.moves.length > seen.moves.length || game.offers.length > seen.offers.length;
      const isPlayed = !action || hasGrown;
      if (this.queued === "take-back" && isPlayed && game.can_take_back) {
        game = await this.#takeBack(game, signal);
      }
      // Whatever has happened meanwhile, the person still means to resign.
      while (this.queued === "resign" && game.turn) {
        const colour = resigner(this.#resignedIn ?? seen, game);
        game = await this.#post(game, "resign", { colour }, signal);
      }
      return game;
    });
  }

  /**
   * @param {Game} seen
   * @param {AbortSignal} signal
   */
  async #takeBack(seen, signal) {
    const game = await this.#post(seen, "take-back", {}, signal);
    // The engine's move may have been stored just as the person pressed the button.
    const overtaken = seen.turn?.engine && game.turn && game.moves.length > seen.moves.length;
    return overtaken ? this.#post(game, "take-back", {}, signal) : game;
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
    const body = { ...fields, revision: game.revision, language: this.#language() };
    try {
      return await this.#api.request(`games/${game.id}/${action}`, signal, body);
    } catch (error) {
      if (!(error instanceof ApiError && ["stale", "game_over"].includes(error.code))) throw error;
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
    this.#changing = null;
    this.sending = null;
    this.queued = null;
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

/**
 * Of two people, the present colour of the one whose turn it was in `seen`.
 * @param {Game} seen
 * @param {Game} game
 * @returns {Colour | undefined}
 */
function resigner(seen, game) {
  if (game.settings.level !== null) return undefined;
  const choice = seen.turn?.task === "choose" && game.choices[seen.choices.length];
  return choice === "black" || choice === "white" ? choice : seen.turn?.player;
}
