// The element's shadow tree: a session, drawn with the page's own widgets and words.

import { ApiError } from "../../web/src/api.js";
import { find, html, latinKey, onPress } from "../../web/src/dom.js";
import { inLanguage, language, translate, words } from "../../web/src/language.js";
import { errorText, resignationText, settingsText } from "../../web/src/text.js";
import { SpeechQueue } from "../../web/src/timers.js";
import { announce, announceChanges } from "../../web/src/views/announcer.js";
import { Board } from "../../web/src/views/board.js";
import { Character } from "../../web/src/views/character.js";
import { stoneGradients } from "../../web/src/views/diagram.js";
import { drawPlayers } from "../../web/src/views/players.js";
import {
  boardPicture,
  drawControls,
  drawPrompt,
  hand,
  refusal,
  speakChanges,
  wireControls,
} from "../../web/src/views/playing.js";
import { languageOf } from "./attributes.js";
import css from "./element.css";

/** @import { Session } from "../../web/src/session.js" */
/** @import { CharacterView, Game, Remark } from "../../web/src/types.js" */

/** @type {Record<string, string>} */
const SHORTCUTS = { h: "#hint", u: "#take-back", s: "#swap" };

// Unlike a `<style>`, this needs no leave from the host page's content security policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

/**
 * @param {string} id
 * @param {string} text The name of its label.
 * @param {Record<string, string>} [attributes]
 */
function button(id, text, attributes) {
  return html("button", { type: "button", part: "button", id, "data-text": text, ...attributes });
}

/**
 * @param {string} choice
 * @param {string} [text]
 */
function choiceButton(choice, text) {
  const attributes = { type: "button", part: "button", "data-choice": choice, "data-text": text };
  return html("button", attributes);
}

/** The ids are those of the app's page, by which the shared views find their places. */
function tree() {
  const choices = [
    choiceButton("black"),
    choiceButton("white"),
    choiceButton("add_two", "addTwo"),
    choiceButton("offer_ten", "offerTen"),
    html("select", { id: "count", "data-label": "offerCount" }),
    button("declare", "declare"),
    button("swap", "swap"),
    button("retry", "retry"),
  ];
  const inPlay = [
    button("hint", "hint"),
    button("take-back", "takeBack"),
    button("resign", "resign"),
  ];
  const question = [
    html("p", { id: "question" }),
    button("confirm", "resign", { class: "primary" }),
    button("play-on", "playOn"),
  ];
  const newGame = button("new-game", "newGame", { class: "primary" });
  return html(
    "div",
    { id: "game", part: "game", role: "group", "aria-label": "Kifune" },
    stoneGradients(),
    html("p", { id: "error", part: "error", role: "alert", hidden: true }),
    html("div", { id: "character", part: "character" }),
    html("div", { id: "board", part: "board" }),
    html(
      "div",
      { id: "players", part: "players" },
      html("div", { id: "near-player", class: "player" }),
      html("div", { id: "far-player", class: "player" }),
    ),
    html(
      "div",
      { id: "prompt", part: "prompt" },
      ...["status", "instruction", "detail"].map((id) => html("p", { id, part: id })),
    ),
    html(
      "div",
      { id: "controls", part: "controls" },
      html("div", { id: "choices", class: "buttons" }, ...choices),
      html("div", { id: "in-play", class: "buttons" }, ...inPlay),
      html(
        "div",
        { id: "resigning", class: "buttons", role: "group", "aria-labelledby": "question" },
        ...question,
      ),
      html("div", { id: "after-play", class: "buttons" }, newGame),
    ),
    html("p", { id: "keys", part: "keys" }),
    html("div", { id: "announcer", class: "unseen", role: "log", "aria-live": "off" }),
  );
}

export class View {
  speech;
  #host;
  #root;
  #session;
  #board;
  #character;
  #life = new AbortController();
  /** A passing word about the last thing tried. */
  #notice = "";
  /** The game as it stood when Resign was pressed, until the question is answered. @type {Game | null} */
  #resigning = null;

  /**
   * @param {HTMLElement} host
   * @param {ShadowRoot} root
   * @param {Session} session
   * @param {{onNewGame(): void, onSay(remark: Remark): void}} listener
   */
  constructor(host, root, session, { onNewGame, onSay }) {
    this.#host = host;
    this.#root = root;
    this.#session = session;
    root.adoptedStyleSheets = [sheet];
    root.replaceChildren(tree());
    this.#character = new Character(this.#find("#character"));
    for (const name of ["figure", "bubble"]) this.#find(`#${name}`).part.add(name);
    this.speech = new SpeechQueue({
      pose: (pose) => this.#character.pose(pose),
      bubble: (remark) => {
        this.#translated(() => this.#character.bubble(remark));
        if (remark) onSay(remark);
      },
    });
    this.#board = new Board(
      this.#find("#board"),
      (point) => this.#translated(() => this.#pick(point)),
      () => this.#translated(() => this.#notify(words().tapAgain)),
      "keys",
      this.#life.signal,
    );
    this.#wire(onNewGame);
  }

  /** @param {string} point */
  has(point) {
    return this.#board.has(point);
  }

  /** A game is on its way. The last one stays in view meanwhile, so that the page does not jump. */
  wait() {
    this.speech.hold(undefined, "idle");
    this.#find("#error").hidden = true;
    this.#find("#game").ariaBusy = "true";
  }

  /** @param {string} cause Why no game could start. */
  fail(cause) {
    const error = this.#find("#error");
    this.#find("#game").ariaBusy = "false";
    error.hidden = false;
    error.lang = "en";
    error.textContent = `<kifune-game> cannot start. ${cause}`;
  }

  /** @param {Error} error */
  showFault(error) {
    this.#translated(() =>
      this.#notify(error instanceof ApiError ? errorText(error) : error.message),
    );
  }

  /** @param {CharacterView | null} character */
  showCharacter(character) {
    this.#character.show(character);
    this.#find("#character").hidden = character === null;
  }

  /** @param {Game | null} before */
  receive(before) {
    const game = this.#session.game;
    if (!game) return;
    if (before?.revision !== game.revision) {
      this.#notice = "";
      speakChanges(this.speech, game, before);
    }
    if (!before || game.result) this.#resigning = null;
    this.#find("#game").ariaBusy = "false";
    this.#translated(() => announceChanges(game, before, this.#root));
    this.draw();
  }

  draw() {
    const game = this.#session.game;
    if (game) this.#translated(() => this.#draw(game));
  }

  close() {
    this.speech.hold(undefined, "idle");
    this.#life.abort();
    this.#root.replaceChildren();
  }

  /** @param {Game} game */
  #draw(game) {
    const [root, session, focused] = [this.#root, this.#session, this.#root.activeElement];
    const frame = this.#find("#game");
    [frame.lang, frame.ariaLabel] = [language(), settingsText(game.settings)];
    frame.dataset.game = game.settings.game;
    translate(root);
    this.#character.draw();
    this.#board.show(boardPicture(session, game, null, this.#host.hasAttribute("numbers")));
    drawPlayers(game, root);
    drawPrompt(root, session, game, null, this.#notice);
    drawControls(root, session, game, null);
    if (this.#resigning) this.#find("#in-play").hidden = true;
    this.#find("#resigning").hidden = !this.#resigning;
    this.#find("#question").textContent = resignationText(this.#resigning ?? game);
    this.#find("#keys").textContent = words().keys[game.settings.game];
    // A button that has just been hidden would take the keyboard's place with it.
    if (focused?.closest("[hidden]") || focused?.isConnected === false) this.#board.focus();
  }

  /** @param {() => void} onNewGame */
  #wire(onNewGame) {
    const session = this.#session;
    wireControls(this.#root, session, () => {
      this.#notice = "";
    });
    onPress(this.#find("#new-game"), onNewGame);
    onPress(this.#find("#resign"), () => {
      this.#askToResign(session.game);
      this.#find("#play-on").focus();
    });
    onPress(this.#find("#play-on"), () => this.#askToResign(null));
    onPress(this.#find("#confirm"), () => {
      if (this.#resigning) session.resign(this.#resigning);
      this.#askToResign(null);
    });
    this.#find("#resigning").addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.#askToResign(null);
    });
    this.#find("#board").addEventListener("keydown", (event) => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      const key = latinKey(event);
      if (key === "m") this.#host.toggleAttribute("numbers");
      else if (SHORTCUTS[key]) this.#find(SHORTCUTS[key]).click();
      else return;
      event.preventDefault();
    });
    // A board that nobody has touched must not talk over the rest of the page.
    this.#find("#game").addEventListener("focusin", () => {
      this.#find("#announcer").ariaLive = "polite";
    });
  }

  /** @param {Game | null} game Null ends the question. */
  #askToResign(game) {
    this.#resigning = game;
    this.draw();
  }

  /** @param {string} point */
  #pick(point) {
    const game = this.#session.game;
    if (!game || game.result) return;
    if (!hand(this.#session)) return announce(words().notNow, undefined, this.#root);
    if (refusal(game, point)) return this.#notify(refusal(game, point));
    [this.#notice, this.#resigning] = ["", null];
    this.#session.play(point);
  }

  /** @param {string} notice */
  #notify(notice) {
    this.#notice = notice;
    announce(notice, undefined, this.#root);
    this.draw();
  }

  /** @param {() => void} work It is done in this element's language. */
  #translated(work) {
    inLanguage(languageOf(this.#host), work);
  }

  /** @param {string} selector */
  #find(selector) {
    return find(selector, HTMLElement, this.#root);
  }
}
