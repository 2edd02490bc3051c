// What the engine says of the position shown. It runs one search at a time, and draws nothing.

import { recall, remember } from "../preferences.js";
import { pause } from "../timers.js";
import { keptLines } from "./kept-lines.js";
import { isDeleted, movesOf, Reviews } from "./reviews.js";

/** @import { Api } from "../api.js" */
/** @import { BookView } from "../schema.js" */
/** @import { Colour } from "../types.js" */
/** @import { KeptLines } from "./kept-lines.js" */
/** @import { Inquiry, Knowledge, Lines, Reviewed, Study } from "./types.js" */

/** @typedef {Reviewed & {node: number, parent: number, turns: boolean, startsLosing: boolean}} Verdict */

const DEFAULTS = { engine: true, heat: false, connections: true, lines: 3, seconds: 3 };
/** Stepping through a game starts no search for the positions that are only passed. */
const SETTLE_MS = 120;
const LIVE_MS = 60_000;
const HEAT_ALONE_MS = 400;
const LONGEST_REVIEW_MS = 300_000;
/** A review gives each move this part of a question's time. */
const REVIEW_SHARE = 15;

/**
 * @param {Colour} colour
 * @param {number} rate
 */
const forBlack = (colour, rate) => (colour === "black" ? rate : 1 - rate);

/**
 * A line that goes on past the game's end has no position to judge, and the service then reviews it
 * up to that end.
 * @param {Study} end
 */
export function nodesToReview({ scene, line }) {
  return scene.nodes.length > 0 ? scene.nodes : line.slice(1).map(({ node }) => node);
}

const KEPT_QUESTIONS = ["fifth_moves", "why_not", "solve"];

export class Engine {
  /** @type {typeof DEFAULTS} */
  settings = { ...DEFAULTS, ...JSON.parse(recall("desk") ?? "{}") };
  /** @type {Lines | null} */
  live = null;
  /** @type {Inquiry | null} */
  inquiry = null;
  /** @type {Knowledge | null} */
  knowledge = null;
  /** @type {string[]} */
  excluded = [];
  /** Black's win rate at each node seen. @type {Map<number, number>} */
  rates = new Map();
  /** @type {{done: number, total: number} | null} */
  reviewing = null;
  /** Called when the book may have learnt something. */
  onKept = () => {};
  /** What the book has in place of live lines, and what that was made from. */
  #recalled = {
    lines: /** @type {KeptLines | null} */ (null),
    known: /** @type {unknown} */ (null),
    count: 0,
  };
  #api;
  #onChange;
  #onError;
  /** @type {Study | null} */
  #study = null;
  #reviews;
  #isReviewClosed = false;
  /** How many tasks the live search is making way for. */
  #guests = 0;
  /** The moves of the line that is being reviewed. @type {{node: number, parent: number}[]} */
  #underReview = [];
  #search = new AbortController();
  #lookup = new AbortController();

  /**
   * @param {Api} api
   * @param {() => void} onChange
   * @param {(error: unknown) => void} onError
   */
  constructor(api, onChange, onError) {
    this.#api = api;
    this.#onChange = onChange;
    this.#onError = onError;
    this.#reviews = new Reviews(api, () => this.#rateReviewed(), onError);
    // A tab out of sight gives its worker back.
    document.addEventListener("visibilitychange", () => this.#resume());
  }

  /** The review of the line shown, in the order played. */
  get verdicts() {
    return this.#isReviewClosed || this.reviewing ? null : this.#reviews.verdicts;
  }

  /** The live lines, or the book's until the search has caught up with them. */
  get deepest() {
    const [live, kept] = [this.live, this.excluded.length === 0 && this.#recalled.lines];
    if (!kept || !live) return kept || live;
    const isAhead = kept.lines[0].proven || kept.depth > live.depth;
    return isAhead && !live.lines[0].proven ? kept : live;
  }

  /** @param {BookView | null} known Of the position shown. */
  recall(known) {
    const count = this.settings.lines;
    if (known === this.#recalled.known && count === this.#recalled.count) return;
    this.#recalled = { known, count, lines: known && keptLines(known, count) };
  }

  /** @param {Study | null} study Null to rest. */
  follow(study) {
    /** @param {Study | null} any */
    const keyOf = (any) => JSON.stringify([any?.id, any?.game, any?.node, any?.scene.position]);
    const before = this.#study;
    this.#study = study;
    if (study) this.#reviews.follow(study);
    if (study && this.reviewing && this.#underReview.some((move) => isDeleted(study, move))) {
      this.closeReview();
    }
    if (keyOf(before) === keyOf(study)) return;
    this.live = this.inquiry = this.knowledge = null;
    this.excluded = [];
    if (!study) this.reviewing = null;
    else if (before?.node === study.node) this.rates.delete(study.node);
    const result = study?.scene.result;
    if (result) this.rates.set(study.node, result.winner ? forBlack(result.winner, 1) : 0.5);
    this.#resume();
    this.#lookUp();
  }

  /** Drops all that is known, for another game or rule. */
  forget() {
    this.follow(null);
    this.rates = new Map();
    this.#isReviewClosed = false;
    this.#reviews.forget();
  }

  /** @param {Partial<typeof DEFAULTS>} changes */
  configure(changes) {
    this.settings = { ...this.settings, ...changes };
    remember("desk", JSON.stringify(this.settings));
    if ("connections" in changes) this.#lookUp();
    else if (!("seconds" in changes)) this.#resume();
    this.#onChange();
  }

  /** @param {string} point */
  toggleExcluded(point) {
    const others = this.excluded.filter((other) => other !== point);
    this.excluded = others.length < this.excluded.length ? others : [...others, point];
    this.live = null;
    this.dismiss();
  }

  /** @param {Inquiry} inquiry */
  ask(inquiry) {
    if (!this.#study || this.reviewing) return;
    const excludes = !["why_not", "solve"].includes(inquiry.question);
    const request = {
      ...this.#study.scene.position,
      ...inquiry,
      ...(excludes && { exclude: this.excluded.join(" ") }),
      ...(KEPT_QUESTIONS.includes(inquiry.question) && this.#keeping()),
      time_ms: this.settings.seconds * 1_000,
    };
    this.inquiry = inquiry;
    this.#run(async (signal) => {
      this.inquiry = { ...inquiry, report: await this.#api.watch(request, signal) };
      this.onKept();
    });
    this.#onChange();
  }

  /**
   * Rests the live search during `task`, which might otherwise wait for the only worker.
   * @template T
   * @param {() => Promise<T>} task
   */
  async makeWayFor(task) {
    this.#guests += 1;
    this.#resume();
    try {
      return await task();
    } finally {
      this.#guests -= 1;
      this.#resume();
    }
  }

  /** Stops or puts away the question, and goes back to the live lines. */
  dismiss() {
    this.inquiry = null;
    this.#resume();
    this.#onChange();
  }

  /**
   * @param {Study} end The last node of the line.
   * @param {number} skip
   * @param {boolean} anew Whether to review a line that has a review.
   */
  async review(end, skip, anew) {
    const [{ id, game, node }, nodes] = [end, nodesToReview(end)];
    await this.#reviews.follow(end);
    if (this.#study?.id !== id || this.#study.game !== game) return;
    const kept = this.#reviews.verdicts ?? [];
    this.#isReviewClosed = false;
    if (!anew && kept.at(-1)?.node === nodes.at(-1)) return;
    // An opening that was left unjudged stays so.
    const skipped = Math.max(skip, nodes.indexOf(kept[0]?.node));
    const wanted = (this.settings.seconds * 1_000) / REVIEW_SHARE;
    const time_ms = Math.floor(Math.min(wanted, LONGEST_REVIEW_MS / (nodes.length + 1)));
    // Without a number, the service skips any opening that the file shows to be imposed.
    const study = { id, game, node };
    const request = { question: "review", study, skip: skipped || undefined, time_ms };
    this.inquiry = null;
    this.#underReview = movesOf(end);
    this.reviewing = { done: 0, total: nodes.length - skipped };
    this.#run(async (signal) => {
      await this.#api.watch(request, signal, (progress) => {
        this.reviewing = progress;
        this.#onChange();
      });
      this.#reviews.forget();
      await this.#reviews.follow(this.#study ?? end);
      signal.throwIfAborted();
      this.reviewing = null;
      this.#resume();
    });
  }

  /** Stops the review, or puts it away. One that is finished stays with the study. */
  closeReview() {
    this.reviewing = null;
    this.#isReviewClosed = true;
    this.#resume();
    this.#onChange();
  }

  #keeping() {
    return this.#study?.scene.position.game === "gomoku" && { keep: true };
  }

  #rateReviewed() {
    const verdicts = this.#reviews.verdicts ?? [];
    for (const { parent, colour, win_rate_before } of verdicts.slice(0, 1)) {
      this.rates.set(parent, forBlack(colour, win_rate_before));
    }
    for (const { node, black_win_rate } of verdicts) this.rates.set(node, black_win_rate);
    this.#onChange();
  }

  /** Starts the live search afresh, unless a question or a review has the engine. */
  #resume() {
    if (this.reviewing || this.inquiry) return;
    this.#search.abort();
    const [study, { engine, heat, lines }] = [this.#study, this.settings];
    if (!study || study.scene.result || study.scene.fault || document.hidden) return;
    if ((!engine && !heat) || this.#guests > 0) return;
    const { position, to_move } = study.scene;
    const [exclude, time_ms] = [this.excluded.join(" "), engine ? LIVE_MS : HEAT_ALONE_MS];
    /** @param {Lines} report */
    const receive = (report) => {
      this.live = report;
      this.onKept();
      // A review has seen how the game went on, which this search has not.
      const isReviewed = this.verdicts?.some(({ node }) => node === study.node);
      if (engine && !exclude && !isReviewed) {
        this.rates.set(study.node, forBlack(to_move, report.lines[0].win_rate));
      }
      this.#onChange();
    };
    this.#run(async (signal) => {
      await pause(SETTLE_MS, signal);
      const request = { ...position, lines, heat, exclude, time_ms, ...this.#keeping() };
      receive(await this.#api.watch(request, signal, receive));
    });
  }

  async #lookUp() {
    this.#lookup.abort();
    this.#lookup = new AbortController();
    const [scene, { signal }] = [this.#study?.scene, this.#lookup];
    this.knowledge = null;
    if (scene?.position.game !== "hex" || scene.result || scene.fault) return;
    if (!this.settings.connections) return;
    try {
      this.knowledge = await this.#api.request("analysis/connections", signal, scene.position);
      this.#onChange();
    } catch (error) {
      if (!signal.aborted) this.#onError(error);
    }
  }

  /** @param {(signal: AbortSignal) => Promise<void>} search */
  async #run(search) {
    this.#search.abort();
    this.#search = new AbortController();
    const { signal } = this.#search;
    try {
      await search(signal);
    } catch (error) {
      if (signal.aborted) return;
      const wasLive = !this.inquiry && !this.reviewing;
      this.inquiry = this.reviewing = null;
      if (!wasLive) this.#resume();
      this.#onError(error);
    }
    this.#onChange();
  }
}
