// Turning a review's missed wins and failed defences into puzzles.

import { find, html, onPress } from "../dom.js";
import { words } from "../language.js";
import { colourNames } from "../text.js";
import { announce } from "../views/announcer.js";
import { trackOf } from "./offer.js";
import { today } from "./today.js";

/** @import { Verdict } from "../analysis/engine.js" */
/** @import { Study } from "../analysis/types.js" */
/** @import { Api } from "../api.js" */
/** @import { MistakeReport } from "../schema.js" */
/** @import { Colour } from "../types.js" */
/** @typedef {{study: string, colour: Colour}} Player */

const NEVER = new AbortController().signal;
/** @type {Colour[]} */
const COLOURS = ["black", "white"];

/** The card under a review. */
export class Mistakes {
  #card = find("#own-mistakes");
  #api;
  #makeWayFor;
  #onError;
  /** @type {Study | null} */
  #study = null;
  /** @type {Verdict[]} */
  #verdicts = [];
  /** How many puzzles each colour's mistakes have given. @type {Map<Colour, number | "working">} */
  #kept = new Map();
  /** @type {unknown} */
  #drawnIn = null;
  /** Whose mistakes are kept unasked, once their study has a review. @type {Player | null} */
  #player = null;

  /**
   * @param {Api} api
   * @param {<T>(task: () => Promise<T>) => Promise<T>} makeWayFor Frees the engine for a task.
   * @param {(error: unknown) => void} onError
   */
  constructor(api, makeWayFor, onError) {
    this.#api = api;
    this.#makeWayFor = makeWayFor;
    this.#onError = onError;
  }

  /**
   * @param {Study} study
   * @param {Verdict[] | null} verdicts
   */
  follow(study, verdicts) {
    const slips = (verdicts ?? []).filter(({ finding }) => /_win$/.test(finding?.cause ?? ""));
    const isSame =
      study.id === this.#study?.id &&
      slips.length === this.#verdicts.length &&
      slips.every((slip, index) => slip === this.#verdicts[index]);
    this.#study = study;
    if (isSame && this.#drawnIn === words()) return;
    if (!isSame) [this.#verdicts, this.#kept] = [slips, new Map()];
    this.#draw();
    if (slips.length === 0 || this.#player?.study !== study.id) return;
    this.#keep(this.#player.colour);
    this.#player = null;
  }

  /**
   * @param {string} study
   * @param {string | null} side The colour that the person had in its game, if that is known.
   */
  setPlayer(study, side) {
    const colour = COLOURS.find((own) => own === side);
    this.#player = colour ? { study, colour } : null;
  }

  /** @param {Colour} colour */
  async #keep(colour) {
    const [study, kept] = [this.#study, this.#kept];
    const slips = this.#verdicts.filter((verdict) => verdict.colour === colour);
    if (!study || slips.length === 0 || kept.has(colour)) return;
    kept.set(colour, "working");
    this.#draw();
    try {
      let count = 0;
      for (const { node, finding } of slips) {
        const path = `studies/${study.id}?game=${study.game}&node=${node}`;
        /** @type {Study} */
        const { scene } = await this.#api.request(path, NEVER);
        const mistake = { position: scene.position, cause: finding?.cause, today: today() };
        /** @type {MistakeReport} */
        const { puzzle } = await this.#makeWayFor(() =>
          this.#api.request("puzzles/mistakes", NEVER, mistake),
        );
        count += Number(Boolean(puzzle));
      }
      kept.set(colour, count);
      announce(this.#keptText(colour, count));
    } catch (error) {
      kept.delete(colour);
      this.#onError(error);
    }
    this.#draw();
  }

  /** @param {Colour} colour */
  #name(colour) {
    return colourNames(this.#study?.scene.position.game ?? "gomoku")[colour];
  }

  /**
   * @param {Colour} colour
   * @param {number} count
   */
  #keptText(colour, count) {
    const { kept, noneKept } = words().coach;
    return count > 0 ? kept(this.#name(colour), count) : noneKept(this.#name(colour));
  }

  #draw() {
    this.#drawnIn = words();
    const colours = COLOURS.filter((own) => this.#verdicts.some(({ colour }) => colour === own));
    const hadFocus = this.#card.contains(document.activeElement);
    this.#card.hidden = colours.length === 0;
    this.#card.replaceChildren(...colours.map((colour) => this.#row(colour)));
    if (hadFocus) this.#card.focus();
  }

  /** @param {Colour} colour */
  #row(colour) {
    const [{ coach }, count] = [words(), this.#kept.get(colour)];
    if (count === "working") return html("p", {}, coach.keeping);
    if (count === undefined) {
      const button = html("button", { type: "button" }, coach.keep(this.#name(colour)));
      onPress(button, () => this.#keep(colour));
      return button;
    }
    const track = trackOf(this.#study?.scene.position ?? { game: "gomoku" });
    const link = html("a", { href: `#/puzzles?track=${track}&set=mistakes` }, coach.practise);
    return html("p", {}, this.#keptText(colour, count), " ", count > 0 && link);
  }
}
