// An element's engine and game: it starts them, acts for the host page, and tells it what happens.

import { ApiError } from "../../web/src/api.js";
import { inLanguage, words } from "../../web/src/language.js";
import { Session } from "../../web/src/session.js";
import { spoken } from "../../web/src/text.js";
import { hand, refusal, typedPoint } from "../../web/src/views/playing.js";
import { createEngine } from "../src/index.js";
import { characterOf, languageOf, settingsOf } from "./attributes.js";
import { View } from "./view.js";

/** @import { CharacterView, Game, Remark } from "../../web/src/types.js" */

export class Controller {
  #host;
  #engine = createEngine({ workers: 1 });
  /** @type {Session} */
  #session;
  /** @type {View} */
  #view;
  #starting = new AbortController();
  /** Why there is no game, if there is none and none is on its way. @type {Error | null} */
  #failure = null;
  /** What went wrong in the game since the host page last acted. @type {Error | null} */
  #fault = null;
  /** The host page's actions take their turns. @type {Promise<unknown>} */
  #actions = Promise.resolve();
  /** @type {(() => void)[]} */
  #waiting = [];

  /**
   * @param {HTMLElement} host
   * @param {ShadowRoot} root
   */
  constructor(host, root) {
    this.#host = host;
    const listener = {
      onGame: this.#receive.bind(this),
      onChange: () => this.#changed(),
      onError: this.#report.bind(this),
      /** @param {AbortSignal} signal */
      beforeReply: (signal) => this.#view.speech.replyDelay(signal),
    };
    const api = { request: this.#request.bind(this) };
    this.#session = new Session(api, listener, () => languageOf(host));
    this.#view = new View(host, root, this.#session, {
      onNewGame: () => this.start(),
      onSay: (remark) => this.#said(remark),
    });
    this.start();
  }

  /** The host page gets copies, so that nothing it does to them can harm the game. */
  get game() {
    return structuredClone(this.#session.game);
  }

  async start() {
    this.#starting.abort();
    this.#starting = new AbortController();
    const signal = this.#starting.signal;
    this.#session.close();
    this.#failure = null;
    // Attributes that are set one after another make one game.
    await Promise.resolve();
    if (signal.aborted) return;
    this.#view.wait();
    try {
      const [game, character] = await this.#create(signal);
      if (signal.aborted) return;
      this.#view.showCharacter(character);
      this.#session.open(game);
    } catch (error) {
      if (signal.aborted) return;
      this.#failure = /** @type {Error} */ (error);
      this.#view.fail(this.#failure.message);
      this.#wake();
      this.#emit("error", { error });
    }
  }

  /** Shows a change that needs no new game, unless it may be what lets one start. */
  refresh() {
    if (this.#failure) this.start();
    else this.#view.draw();
  }

  close() {
    this.#starting.abort();
    this.#session.close();
    this.#engine.close();
    this.#view.close();
    this.#failure = new Error("this <kifune-game> was removed from the page");
    this.#wake();
  }

  /** Waits until a person is to act, or the game is over. */
  async ready() {
    while (!this.#session.game || this.#session.isBusy) {
      if (this.#failure) throw this.#failure;
      await new Promise((resolve) => this.#waiting.push(() => resolve(null)));
    }
    if (this.#session.isStalled) throw this.#fault;
    return structuredClone(this.#session.game);
  }

  /**
   * Gives the game after `action` and the engine's answer to it.
   * @param {(session: Session, game: Game) => void} action
   */
  act(action) {
    const done = this.#actions.then(async () => {
      if (this.#session.isStalled) this.#session.refresh();
      const before = await this.ready();
      this.#fault = null;
      action(this.#session, before);
      const after = await this.ready();
      if (this.#fault) throw this.#fault;
      return after;
    });
    this.#actions = done.catch(() => {});
    return done;
  }

  /** @param {string} text */
  play(text) {
    const point = typedPoint(text);
    return this.act((session, game) => {
      const cause = inLanguage("en", () => {
        if (!hand(session)) return words().notNow;
        if (point === "swap") return game.turn?.can_swap ? "" : words().noSwap;
        return this.#view.has(point) ? refusal(game, point) : words().notAPoint(text);
      });
      if (cause) throw new Error(cause);
      if (point === "swap") session.swap();
      else session.play(point);
    });
  }

  async hint() {
    await this.act((session, game) => {
      if (game.turn?.task !== "move") throw new Error("there is no move to give a hint for");
      session.askHint();
    });
    const hint = this.#session.hint;
    if (hint === null || hint === "wanted") throw new Error("the game has moved on");
    return structuredClone(hint);
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<[Game, CharacterView | null]>}
   */
  async #create(signal) {
    const [settings, { id, address }] = [settingsOf(this.#host), characterOf(this.#host)];
    const added = address && (await this.#addCharacter(address));
    const request = { ...settings, character: added?.id ?? id, language: languageOf(this.#host) };
    /** @type {Game} */
    const game = await this.#request("games", signal, request).catch((cause) => {
      // That place is in the request's JSON, which the page's author has never seen.
      throw new Error(cause.message.replace(/ at line \d+ column \d+$/, ""), { cause });
    });
    const playing = game.settings.character;
    return [game, playing ? (added ?? (await this.#engine.characters.get(playing))) : null];
  }

  /** @param {URL} address */
  #addCharacter(address) {
    return this.#engine.characters.add(address).catch((/** @type {Error} */ cause) => {
      throw new Error(`character: ${cause.message}`, { cause });
    });
  }

  /**
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {object} [body]
   */
  async #request(path, signal, body) {
    const post = body && { method: "POST", body: JSON.stringify(body) };
    const response = await this.#engine.fetch(`/api/${path}`, { signal, ...post });
    const value = await response.json();
    if (!response.ok) throw new ApiError(value);
    return value;
  }

  /** @param {Game | null} before */
  #receive(before) {
    const game = this.game;
    if (!game) return;
    if (!before) this.#emit("start", { game });
    this.#view.receive(before);
    if (!before || before.revision === game.revision) return;
    for (const move of game.moves.slice(before.moves.length)) this.#emit("move", { game, move });
    this.#emit("change", { game });
    if (game.result && !before.result) this.#emit("end", { game, result: game.result });
  }

  #changed() {
    this.#wake();
    this.#view.draw();
  }

  /** @param {unknown} error */
  #report(error) {
    this.#fault = /** @type {Error} */ (error);
    this.#view.showFault(this.#fault);
    this.#emit("error", { error });
  }

  /** @param {Remark} remark */
  #said(remark) {
    const { text, lang } = inLanguage(languageOf(this.#host), () => spoken(remark));
    this.#emit("say", { text, language: lang, pose: remark.pose });
  }

  #wake() {
    for (const resume of this.#waiting.splice(0)) resume();
  }

  /**
   * @param {string} name
   * @param {object} detail
   */
  #emit(name, detail) {
    const options = { detail, bubbles: true, composed: true };
    // A listener may change the element, so it runs once the work in hand is done.
    queueMicrotask(() => this.#host.dispatchEvent(new CustomEvent(`kifune-${name}`, options)));
  }
}
