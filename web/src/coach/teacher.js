// The coach on the playing screen: a teaching game's stops, the first steps and the next level.

import { badge, preview } from "../analysis/marks.js";
import { percent, SIGNS } from "../analysis/text.js";
import { ApiError } from "../api.js";
import { find, onPress } from "../dom.js";
import { language, words } from "../language.js";
import { recall, remember } from "../preferences.js";
import { characterName, hasEngine, nearColour, opposite, spoken } from "../text.js";
import { announce } from "../views/announcer.js";
import { layoutOf } from "../views/position.js";
import { drawOffer, stopOffering, trackOf } from "./offer.js";
import { today } from "./today.js";

/** @import { Api } from "../api.js" */
/** @import { LevelAdvice, MoveCheck, Warning } from "../schema.js" */
/** @import { Session } from "../session.js" */
/** @import { SpeechQueue } from "../timers.js" */
/** @import { Game } from "../types.js" */

const NEVER = new AbortController().signal;

const isTeaching = () => recall("teaching") === "true";

export class Teacher {
  #api;
  #session;
  #speech;
  #redraw;
  #onError;
  /** While the game is stopped. @type {{warning: Warning, resume: () => void} | null} */
  #stop = null;
  /** @type {{id: string, step: LevelAdvice["step"]} | null} */
  #advice = null;

  /**
   * @param {Api} api
   * @param {Session} session
   * @param {SpeechQueue} speech
   * @param {() => void} redraw
   * @param {(error: unknown) => void} onError
   */
  constructor(api, session, speech, redraw, onError) {
    this.#api = api;
    this.#session = session;
    this.#speech = speech;
    this.#redraw = redraw;
    this.#onError = onError;
    onPress(find("#think-again"), () => session.takeBack());
    onPress(find("#play-on"), () => this.#stop?.resume());
    onPress(find("#change-level"), () => this.#changeLevel().catch(onError));
    onPress(find("#offer button"), () => {
      if (session.game) stopOffering(trackOf(session.game.settings));
      redraw();
    });
    const [option, dialog] = [find("#teaching-option input", HTMLInputElement), find("#setup")];
    /** @param {boolean} isOn */
    const setTeaching = (isOn) => {
      remember("teaching", String(isOn));
      option.checked = isOn;
      if (!isOn) this.#stop?.resume();
      redraw();
    };
    onPress(find("#teaching"), () => setTeaching(!isTeaching()));
    // Cancel puts the box back as it was.
    option.checked = isTeaching();
    dialog.addEventListener("close", () => {
      option.checked = isTeaching();
    });
    dialog.addEventListener("submit", () => setTeaching(option.checked));
  }

  /**
   * Holds the engine's reply back for as long as the person is asked about a blunder.
   * @param {AbortSignal} signal
   */
  async check(signal) {
    const game = this.#session.game;
    if (!isTeaching() || !game?.can_take_back) return;
    /** @type {MoveCheck | null} */
    const answer = await this.#api
      .request(`games/${game.id}/check`, signal, { revision: game.revision })
      .catch((error) => {
        // The reply finds out as well that the game has moved on.
        if (error instanceof ApiError && ["stale", "game_over"].includes(error.code)) return null;
        throw error;
      });
    const warning = answer?.warning;
    if (!warning) return;
    await new Promise((resolve) => {
      this.#stop = { warning, resume: () => resolve(null) };
      signal.addEventListener("abort", resolve, { once: true });
      this.#warn(warning, game);
    });
    this.#stop = null;
    if (!signal.aborted) this.#speech.hold(undefined, "thinking");
    this.#redraw();
    signal.throwIfAborted();
  }

  /** @param {Game} game */
  overlay(game) {
    if (!this.#stop) return [];
    const [{ point, line, cause }, layout] = [this.#stop.warning, layoutOf(game.settings)];
    const mark = cause === "misses_win" ? "missed_win" : "blunder";
    const refutation = preview(layout, line, opposite(nearColour(game)));
    return [...refutation, badge(layout, point, mark, SIGNS[mark])];
  }

  /** @param {Game} game */
  draw(game) {
    const [warning, { coach, levels }] = [this.#stop?.warning, words()];
    find("#teaching").hidden = game.settings.level === null;
    find("#teaching").setAttribute("aria-pressed", String(isTeaching()));
    find("#warning").hidden = !warning;
    if (warning) {
      find("#warning-title").textContent = coach.warningTitles[warning.cause];
      find("#warning-text").textContent = warningText(warning, game);
      // The turn's own words and buttons give way.
      find("#in-play").hidden = true;
    }
    find("#status").hidden = find("#detail").hidden = Boolean(warning);
    drawOffer(game);
    if (game.result && hasEngine(game) && this.#advice?.id !== game.id) this.#seekAdvice(game);
    const step = game.result && this.#advice?.id === game.id ? this.#advice.step : null;
    find("#level-advice").hidden = !step;
    if (!step) return;
    const level = levels[step.level];
    find("#level-advice p").textContent = coach.levelAdvice[step.direction](step.count, step.games);
    find("#change-level").textContent = coach.tryLevel(level);
  }

  /**
   * @param {Warning} warning
   * @param {Game} game
   */
  #warn(warning, game) {
    const { remark, position, cause } = warning;
    this.#speech.hold(remark ?? undefined, "worried");
    this.#redraw();
    find("#think-again").focus();
    if (remark) announce(`${characterName(game)}: ${spoken(remark).text}`, spoken(remark).lang);
    announce(warningText(warning, game));
    if (cause === "loses_ground") return;
    const mistake = { position, cause, today: today() };
    this.#api.request("puzzles/mistakes", NEVER, mistake).catch(this.#onError);
  }

  /** @param {Game} game */
  async #seekAdvice({ id }) {
    this.#advice = { id, step: null };
    /** @type {LevelAdvice | void} */
    const advice = await this.#api.request(`games/${id}/level`, NEVER).catch(this.#onError);
    if (!advice?.step || this.#advice.id !== id) return;
    this.#advice.step = advice.step;
    this.#redraw();
  }

  async #changeLevel() {
    const [settings, level] = [this.#session.game?.settings, this.#advice?.step?.level];
    if (!settings || !level || !this.#advice) return;
    // A second press must not start a second game.
    this.#advice.step = null;
    const answers = new URLSearchParams(recall("setup") ?? "");
    answers.set("level", level);
    remember("setup", String(answers));
    const { game, rule, size, opening, colour, clock, name } = settings;
    const wanted = { game, rule, size, opening, colour, clock, name, level, language: language() };
    /** @type {Game} */
    const { id } = await this.#api
      .request("games", NEVER, { ...wanted, character: settings.character })
      .catch((error) => {
        if (!(error instanceof ApiError && error.detail.kind === "no_such_character")) throw error;
        return this.#api.request("games", NEVER, wanted);
      });
    location.hash = `#/games/${id}`;
  }
}

/**
 * @param {Warning} warning
 * @param {Game} game
 */
function warningText({ cause, point, line, moves_to_win, win_rate_before, win_rate }, game) {
  const { allows, misses, loses } = words().coach.warnings;
  if (cause === "misses_win") return misses(point, moves_to_win ?? 0);
  if (cause === "allows_win") return allows(point, characterName(game), line[0], moves_to_win ?? 0);
  return loses(point, percent(win_rate_before), percent(win_rate), line[0]);
}
