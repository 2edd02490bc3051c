// The playing screen: a session, drawn, with its controls.

import { linkTo } from "../analysis/link.js";
import { Teacher } from "../coach/teacher.js";
import { ask, find, findAll, latinKey, onPress, setUsable } from "../dom.js";
import { words } from "../language.js";
import { recall, remember } from "../preferences.js";
import { Session } from "../session.js";
import {
  hasEngine,
  moveText,
  nearColour,
  playerName,
  resignationText,
  settingsText,
} from "../text.js";
import { everyTick, SpeechQueue } from "../timers.js";
import { announce, announceChanges } from "./announcer.js";
import { Board } from "./board.js";
import { drawMoves } from "./moves.js";
import { drawClocks, drawPlayers } from "./players.js";
import {
  boardPicture,
  drawControls,
  drawPrompt,
  hand,
  maySwap,
  refusal,
  restingPose,
  speakChanges,
  typedPoint,
  wireControls,
} from "./playing.js";
import { positionOf } from "./position.js";

/** @import { Api } from "../api.js" */
/** @import { Speaker } from "../timers.js" */
/** @import { Game } from "../types.js" */

/**
 * The controls that a key presses while the board or the move list has the focus.
 * @type {Record<string, string>}
 */
const SHORTCUTS = {
  h: "#hint",
  u: "#take-back",
  m: "#numbers",
  s: "#swap",
  "[": "[data-step=previous]",
  "]": "[data-step=next]",
};

export class GameScreen {
  #root = find("#game");
  #resignation = find("#resignation", HTMLDialogElement);
  #session;
  #speech;
  #teacher;
  #board;
  /** The number of moves shown while looking back, or null for the game as it stands. @type {number | null} */
  #past = null;
  /** A passing word about the last thing tried. */
  #notice = "";

  /**
   * @param {Api} api
   * @param {Speaker} character
   * @param {(game: Game) => void} onRematch
   * @param {(error: unknown) => void} onError
   */
  constructor(api, character, onRematch, onError) {
    this.#speech = new SpeechQueue(character);
    this.#session = new Session(api, {
      onGame: (before) => this.#receive(before),
      onChange: () => this.draw(),
      onError,
      beforeReply: async (signal) => {
        await Promise.all([this.#speech.replyDelay(signal), this.#teacher.check(signal)]);
      },
    });
    this.#teacher = new Teacher(api, this.#session, this.#speech, () => this.draw(), onError);
    const aim = () => this.#notify(words().tapAgain);
    this.#board = new Board(find("#board"), (point) => this.#pick(point), aim, "keys");
    this.#wireButtons(onRematch);
    this.#wireKeys();
    everyTick(() => this.#tick());
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) this.#session.refresh();
    });
  }

  /** Whether a game with a clock is in play. */
  get isTimed() {
    const game = this.#session.game;
    return Boolean(game?.settings.clock && game.turn);
  }

  /** @param {Game} game */
  open(game) {
    this.#resignation.close();
    this.#session.open(game);
  }

  close() {
    this.#resignation.close();
    this.#root.hidden = true;
    this.#session.close();
    this.#speech.hold(undefined, "idle");
  }

  draw() {
    const game = this.#session.game;
    if (!game) return;
    const ply = this.#past ?? game.moves.length;
    const focused = document.activeElement;
    this.#root.hidden = false;
    this.#root.dataset.game = game.settings.game;
    find("#keys").textContent = `${words().keys[game.settings.game]} · ${words().stepKeys}`;
    find("#character").hidden = game.settings.level === null;
    find("#summary").textContent = settingsText(game.settings);
    this.#drawBoard(game);
    const status = drawPrompt(document, this.#session, game, this.#past, this.#notice);
    document.title = `${status} · Kifune`;
    this.#drawButtons(game, ply);
    this.#teacher.draw(game);
    drawPlayers(game);
    drawMoves(game, ply, (selected) => this.#goTo(selected));
    this.#tick();
    // A button that has just been hidden would take the keyboard's place with it.
    if (this.#root.contains(focused) && focused?.closest("[hidden]")) this.#board.focus();
  }

  /** @param {(game: Game) => void} onRematch */
  #wireButtons(onRematch) {
    const session = this.#session;
    wireControls(document, session, () => {
      this.#notice = "";
    });
    onPress(find("#resign"), async () => {
      const game = session.game;
      if (!game) return;
      find("#resignation-title").textContent = resignationText(game);
      if ((await ask(this.#resignation)) && session.game?.id === game.id) session.resign(game);
    });
    onPress(find("#rematch"), () => session.game && onRematch(session.game));
    onPress(find("#review"), () => {
      if (session.game) location.hash = reviewLink(session.game);
    });
    onPress(find("#numbers"), () => {
      remember("numbers", String(recall("numbers") !== "true"));
      this.draw();
    });
    for (const button of findAll("[data-step]")) {
      onPress(button, () => this.#goTo(this.#stepTarget(button)));
    }
  }

  #wireKeys() {
    for (const area of findAll("#board, #moves")) {
      area.addEventListener("keydown", (event) => {
        const control = SHORTCUTS[latinKey(event)];
        if (!control || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        // A held key would take back the whole game.
        const button = find(control);
        if (!event.repeat || button.dataset.step) button.click();
      });
    }
    const input = find("#typed input", HTMLInputElement);
    find("#typed").addEventListener("submit", (event) => {
      event.preventDefault();
      const point = typedPoint(input.value);
      // Unlike a click, a typed move can only be meant for the game as it stands.
      if (this.#past !== null) this.#goTo(this.#session.game?.moves.length ?? 0);
      if (this.#board.has(point)) this.#pick(point);
      else if (["swap", words().swap].includes(point)) this.#swapIfLegal();
      else return this.#notify(words().notAPoint(input.value));
      input.value = "";
    });
  }

  #swapIfLegal() {
    if (maySwap(this.#session, this.#past)) this.#session.swap();
    else this.#notify(words().noSwap);
  }

  /** @param {HTMLElement} button */
  #stepTarget(button) {
    const end = this.#session.game?.moves.length ?? 0;
    const ply = this.#past ?? end;
    /** @type {Record<string, number>} */
    const targets = { first: 0, previous: ply - 1, next: ply + 1, last: end };
    return Math.min(Math.max(targets[button.dataset.step ?? ""], 0), end);
  }

  /** @param {number} ply */
  #goTo(ply) {
    const game = this.#session.game;
    if (!game) return;
    this.#past = ply < game.moves.length ? ply : null;
    this.#notice = "";
    const rest = this.#past === null ? restingPose(game) : "idle";
    this.#speech.hold(
      game.remarks.findLast((remark) => remark.ply === ply),
      rest,
    );
    announce(ply > 0 ? `${ply}. ${moveText(game, game.moves[ply - 1])}` : words().start);
    this.draw();
  }

  /** @param {string} point */
  #pick(point) {
    const game = this.#session.game;
    if (!game || (game.result && this.#past === null)) return;
    if (this.#past !== null) this.#goTo(game.moves.length);
    else if (!hand(this.#session)) announce(words().notNow);
    else if (refusal(game, point)) this.#notify(refusal(game, point));
    else {
      this.#notice = "";
      this.#session.play(point);
    }
  }

  /** @param {string} notice */
  #notify(notice) {
    this.#notice = notice;
    announce(notice);
    this.draw();
  }

  /** @param {Game | null} before */
  #receive(before) {
    const game = this.#session.game;
    if (!game) return;
    if (before?.revision !== game.revision) {
      this.#past = null;
      this.#notice = "";
      speakChanges(this.#speech, game, before);
    }
    if (game.result) this.#resignation.close();
    announceChanges(game, before);
    this.draw();
    if (!before) this.#board.focus();
  }

  #tick() {
    const { game, receivedAt, sending } = this.#session;
    if (game?.settings.clock && drawClocks(game, performance.now() - receivedAt) && !sending) {
      this.#session.refresh();
    }
  }

  /** @param {Game} game */
  #drawBoard(game) {
    const picture = boardPicture(this.#session, game, this.#past, recall("numbers") === "true");
    if (this.#past === null) picture.overlay.push(...this.#teacher.overlay(game));
    this.#board.show(picture);
  }

  /**
   * @param {Game} game
   * @param {number} ply
   */
  #drawButtons(game, ply) {
    drawControls(document, this.#session, game, this.#past);
    for (const button of findAll("[data-step]"))
      setUsable(button, this.#stepTarget(button) !== ply);
    find("#numbers").setAttribute("aria-pressed", String(recall("numbers") === "true"));
    find("#typed input").hidden = game.result !== null;
  }
}

/**
 * Stones that were given, or placed to be even under an opening rule, go unjudged.
 * @param {Game} game
 */
function reviewLink(game) {
  const title = `${playerName(game, "black")} – ${playerName(game, "white")}`;
  const extras = { title, review: String(game.imposed), key: `game-${game.id}` };
  const player = hasEngine(game) && { player: nearColour(game) };
  return linkTo(positionOf(game), { ...extras, ...player });
}
