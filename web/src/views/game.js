// The playing screen: a session, drawn, with its controls.

import { linkTo } from "../analysis/link.js";
import { Teacher } from "../coach/teacher.js";
import { ask, find, findAll, latinKey, onPress, setUsable } from "../dom.js";
import { words } from "../language.js";
import { recall, remember } from "../preferences.js";
import { Session } from "../session.js";
import {
  characterName,
  colourName,
  hasEngine,
  moveText,
  nearColour,
  playerName,
  pointText,
  resignationText,
  rulesText,
  settingsText,
  statusText,
} from "../text.js";
import { everyTick, SpeechQueue } from "../timers.js";
import { announce, announceChanges } from "./announcer.js";
import { Board } from "./board.js";
import { drawMoves } from "./moves.js";
import {
  decisionNews,
  drawOpeningButtons,
  instruction,
  objection,
  openingPicture,
  wireOpening,
} from "./opening.js";
import { drawClocks, drawPlayers } from "./players.js";
import { layoutOf, positionOf, stonesAfter } from "./position.js";

/** @import { Api } from "../api.js" */
/** @import { Speaker } from "../timers.js" */
/** @import { Game, Pose } from "../types.js" */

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
    find("#keys").textContent = words().keys[game.settings.game];
    find("#character").hidden = game.settings.level === null;
    find("#summary").textContent = settingsText(game.settings);
    this.#drawBoard(game, ply);
    this.#drawPrompt(game, ply);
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
    onPress(find("#hint"), () => {
      this.#notice = "";
      session.askHint();
    });
    onPress(find("#swap"), () => session.swap());
    onPress(find("#take-back"), () => session.takeBack());
    onPress(find("#resign"), async () => {
      const game = session.game;
      if (!game) return;
      find("#resignation-title").textContent = resignationText(game);
      if ((await ask(this.#resignation)) && session.game?.id === game.id) session.resign(game);
    });
    onPress(find("#retry"), () => session.refresh());
    onPress(find("#rematch"), () => session.game && onRematch(session.game));
    onPress(find("#review"), () => {
      if (session.game) location.hash = reviewLink(session.game);
    });
    onPress(find("#numbers"), () => {
      remember("numbers", String(recall("numbers") !== "true"));
      this.draw();
    });
    wireOpening(
      (choice) => session.choose(choice),
      (count) => session.declare(count),
    );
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
      // Japanese input gives full-width letters and digits.
      const point = input.value.normalize("NFKC").replace(/\s/g, "").toLowerCase();
      // Unlike a click, a typed move can only be meant for the game as it stands.
      if (this.#past !== null) this.#goTo(this.#session.game?.moves.length ?? 0);
      if (this.#board.has(point)) this.#pick(point);
      else if (["swap", words().swap].includes(point)) this.#swapIfLegal();
      else return this.#notify(words().notAPoint(input.value));
      input.value = "";
    });
  }

  #swapIfLegal() {
    const game = this.#session.game;
    if (game && this.#maySwap(game)) this.#session.swap();
    else this.#notify(words().noSwap);
  }

  /** @param {Game} game */
  #maySwap(game) {
    return this.#hand(game) !== null && game.turn?.can_swap === true;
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
    const foul = game.forbidden[point];
    const isTaken = stonesAfter(game.moves, game.settings.start).some(
      (stone) => stone.point === point,
    );
    if (this.#past !== null) this.#goTo(game.moves.length);
    else if (!this.#hand(game)) announce(words().notNow);
    else if (foul) this.#notify(words().forbidden(words().fouls[foul]));
    else if (isTaken) this.#notify(words().taken(point));
    else if (objection(game, point)) this.#notify(objection(game, point));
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
      const fresh = game.remarks.filter((remark) => remark.ply === game.moves.length);
      if (before && game.moves.length >= before.moves.length) {
        this.#speech.moveOn();
        this.#speech.say(game.remarks.slice(before.remarks.length), restingPose(game));
      } else {
        this.#speech.hold(game.result ? fresh.at(-1) : undefined, restingPose(game));
        if (!before && !game.result) this.#speech.say(fresh, restingPose(game));
      }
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

  /**
   * The stone that a person may place now.
   * @param {Game} game
   */
  #hand({ turn }) {
    const isLive = this.#past === null && this.#session.awaitsPerson;
    return isLive && turn && turn.task !== "choose" && turn.task !== "declare" ? turn.stone : null;
  }

  /** The hint, if it is for the position shown. */
  #hint() {
    const { hint, sending } = this.#session;
    return this.#past === null && !sending && hint !== "wanted" ? hint : null;
  }

  /**
   * @param {Game} game
   * @param {number} ply
   */
  #drawBoard(game, ply) {
    const isLive = this.#past === null;
    const sending = isLive && this.#session.queued !== "take-back" && this.#session.sending;
    const isOffer = game.turn?.task === "offer";
    const sent =
      sending && game.turn && !isOffer ? [{ point: sending, colour: game.turn.stone }] : [];
    const stones = stonesAfter([...game.moves.slice(0, ply), ...sent], game.settings.start);
    // Offers come off once one of them has become the fifth stone.
    const offers =
      stones.length === 4 ? [...game.offers, ...(sending && isOffer ? [sending] : [])] : [];
    const layout = layoutOf(game.settings);
    const byPoint = new Map(stones.map((stone) => [stone.point, stone]));
    const forbidden = isLive && !sending ? game.forbidden : {};
    const hinted = this.#hint()?.best;
    const concerned = (isLive ? this.#hint() : game.moves[ply - 1])?.stones ?? [];
    const { fouls, empty, boards, moveNumber, forbidden: isForbidden } = words();
    const { underlay, overlay } = openingPicture(isLive ? game.turn : null, layout, offers);
    this.#board.show({
      layout,
      underlay,
      stones,
      numbered: recall("numbers") === "true",
      marks: {
        forbidden: Object.keys(forbidden),
        ring: concerned.filter((point) => point !== hinted),
        hint: hinted && hinted !== "swap" ? [hinted] : [],
      },
      overlay: [...overlay, ...(isLive ? this.#teacher.overlay(game) : [])],
      line: (isLive && game.result?.line) || [],
      hand: this.#hand(game),
      allows: (point) => !objection(game, point),
      label: boards[game.settings.game],
      describe(point) {
        const stone = byPoint.get(point);
        if (stone?.number === 0) return `${point}, ${colourName(game, stone.colour)}`;
        if (offers.includes(point)) return `${point}, ${words().opening.offer}`;
        if (stone)
          return `${point}, ${colourName(game, stone.colour)}, ${moveNumber(stone.number)}`;
        return `${point}, ${forbidden[point] ? isForbidden(fouls[forbidden[point]]) : empty}`;
      },
    });
  }

  /**
   * @param {Game} game
   * @param {number} ply
   */
  #drawPrompt(game, ply) {
    const isLive = this.#past === null;
    const [hint, last] = [this.#hint(), game.moves[ply - 1]];
    const [{ queued, isStalled }, news] = [this.#session, isLive && decisionNews(game)];
    const status = isStalled ? words().stalled(characterName(game)) : statusText(game);
    const hintText =
      hint && `${words().hintAt(pointText(hint.best))}: ${words().reasons[hint.reason]}`;
    const detail =
      (queued && words().queued[queued]) ||
      this.#notice ||
      hintText ||
      (isLive && game.result && words().causes[game.result.cause]) ||
      (isLive && this.#session.hint === "wanted" && words().seekingHint) ||
      news ||
      (last ? moveText(game, last) : rulesText(game.settings));
    if (detail === hintText && detail !== find("#detail").textContent) announce(detail);
    const pastStatus = ply > 0 ? words().moveNumber(ply) : words().start;
    find("#status").textContent = isLive ? status : pastStatus;
    find("#instruction").textContent = isLive ? instruction(game) : "";
    find("#detail").textContent = detail;
    find("#detail").className = this.#notice || detail === news ? "notice" : hint ? "hinting" : "";
    document.title = `${status} · Kifune`;
  }

  /**
   * @param {Game} game
   * @param {number} ply
   */
  #drawButtons(game, ply) {
    const hasChoices = drawOpeningButtons(game);
    const offersSwap = game.turn?.engine === false && game.turn.can_swap;
    const { isStalled, isMoving, queued } = this.#session;
    find("#choices").hidden = !hasChoices && !offersSwap && !isStalled;
    find("#retry").hidden = !isStalled;
    find("#swap").hidden = !offersSwap;
    setUsable(find("#swap"), this.#maySwap(game));
    find("#in-play").hidden = game.result !== null;
    find("#after-play").hidden = game.result === null;
    for (const button of findAll("[data-step]"))
      setUsable(button, this.#stepTarget(button) !== ply);
    setUsable(find("#hint"), this.#hand(game) !== null && game.turn?.task === "move");
    setUsable(find("#take-back"), (game.can_take_back || isMoving) && !queued);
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

/**
 * @param {Game} game
 * @returns {Pose}
 */
function restingPose(game) {
  if (game.turn) return game.turn.engine ? "thinking" : "idle";
  if (!game.result?.winner) return "idle";
  return game.result.winner === nearColour(game) ? "sad" : "happy";
}
