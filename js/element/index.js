// `<kifune-game>`: a board to play on, with its character. `docs/element.md` describes it.

import { GAME_ATTRIBUTES } from "./attributes.js";
import { Controller } from "./controller.js";

/** @import { KifuneGame as Declared } from "../src/element.js" */
/** @import { Choice } from "../../web/src/types.js" */

/** @implements {Declared} */
export class KifuneGame extends HTMLElement {
  static observedAttributes = [...GAME_ATTRIBUTES, "language", "lang", "numbers"];

  #root = this.attachShadow({ mode: "open" });
  /** There is one only while the element is in a page. @type {Controller | null} */
  #controller = null;

  connectedCallback() {
    this.#controller ??= new Controller(this, this.#root);
  }

  disconnectedCallback() {
    // An element that is only being moved is back in the page by then, and keeps its game.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#controller?.close();
      this.#controller = null;
    });
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} now
   */
  attributeChangedCallback(name, before, now) {
    if (before === now) return;
    if (GAME_ATTRIBUTES.includes(name)) this.#controller?.start();
    else this.#controller?.refresh();
  }

  // Not `game`: frameworks set a property in place of the attribute of the same name.
  get state() {
    return this.#controller?.game ?? null;
  }

  async ready() {
    return this.#inPage().ready();
  }

  async newGame() {
    this.#inPage().start();
    return this.ready();
  }

  /** @param {string} point */
  async play(point) {
    return this.#inPage().play(String(point));
  }

  /** @param {Choice | number} choice */
  async choose(choice) {
    return this.#inPage().act((session, game) => {
      if (game.result) throw new Error("The game is over.");
      if (typeof choice === "number") session.declare(choice);
      else session.choose(choice);
    });
  }

  async takeBack() {
    return this.#inPage().act((session, game) => {
      if (!game.can_take_back) throw new Error("There is no move to take back.");
      session.takeBack();
    });
  }

  async resign() {
    return this.#inPage().act((session, game) => {
      if (game.result) throw new Error("The game is over.");
      session.resign(game);
    });
  }

  async hint() {
    return this.#inPage().hint();
  }

  #inPage() {
    if (!this.#controller) throw new Error("this <kifune-game> is not in a page");
    return this.#controller;
  }
}

// Two copies of the package may meet on one page.
if (!customElements.get("kifune-game")) customElements.define("kifune-game", KifuneGame);
