// Every timer and every animation of the page. The other modules only draw states.

/** @import { Pose, Remark } from "./types.js" */
/** @typedef {{pose(pose: Pose): void, bubble(remark: Remark | null): void}} Speaker */

const TICK_MS = 100;
const REQUEST_TIMEOUT_MS = 30_000;
/** An instant answer feels like no opponent at all. */
const REPLY_DELAY_MS = 350;
const LONGEST_REPLY_DELAY_MS = 1_400;
const LINGER_MS = 5_000;
const REDRAW_MS = 80;
const TYPING_PAUSE_MS = 1_500;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Resolves after `ms`, or rejects as soon as `signal` is aborted.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function pause(ms, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    setTimeout(resolve, ms);
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}

/**
 * Also aborts when a request has taken so long that its connection must be dead.
 * @param {AbortSignal} signal
 */
export function withDeadline(signal) {
  return AbortSignal.any([signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]);
}

/**
 * Runs `action` at once, and then at most a dozen times a second. The last call is never dropped.
 * @param {() => void} action
 */
export function throttled(action) {
  let [resting, wanted] = [false, false];
  const run = () => {
    wanted = resting;
    if (resting) return;
    resting = true;
    setTimeout(() => {
      resting = false;
      if (wanted) run();
    }, REDRAW_MS);
    action();
  };
  return run;
}

/**
 * Runs `action` once the calls have paused.
 * @param {() => void} action
 */
export function debounced(action) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, TYPING_PAUSE_MS);
  };
}

/** @param {() => void} onTick */
export function everyTick(onTick) {
  setInterval(onTick, TICK_MS);
}

/**
 * @param {Element | null} element
 * @param {PropertyIndexedKeyframes} keyframes
 * @param {KeyframeAnimationOptions} options
 */
function animate(element, keyframes, options) {
  if (!reducedMotion.matches) element?.animate(keyframes, { easing: "ease-out", ...options });
}

/** @param {Element} stone */
export function dropStone(stone) {
  animate(stone, { scale: [1.25, 1], opacity: [0.4, 1] }, { duration: 140 });
}

/** @param {Element} line A line whose `pathLength` is 1. */
export function traceLine(line) {
  animate(line, { strokeDashoffset: [1, 0] }, { duration: 450 });
}

/** @param {Element} bubble */
export function popBubble(bubble) {
  animate(bubble, { scale: [0.92, 1], opacity: [0, 1] }, { duration: 160 });
}

/** @param {Element} figure */
export function nod(figure) {
  animate(figure, { translate: ["0 0", "0 -2%", "0 0"] }, { duration: 280 });
}

/** @param {Remark} remark */
function readingMs(remark) {
  // A character of Korean or Japanese carries about twice what a letter does.
  const perCharacter = /^(ko|ja|zh)/.test(remark.language) ? 60 : 30;
  return Math.min(500 + remark.text.length * perCharacter, 2_600);
}

/** Paces the character, so that each line can be read and none comes late. */
export class SpeechQueue {
  #speaker;
  /** @type {Remark[]} */
  #queue = [];
  /** @type {Pose} */
  #rest = "idle";
  #speaking = false;
  #readUntil = 0;
  #hasReplied = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Speaker} speaker */
  constructor(speaker) {
    this.#speaker = speaker;
  }

  /**
   * Says `remarks` in turn, in place of any still waiting, then settles into the `rest` pose.
   * @param {Remark[]} remarks
   * @param {Pose} rest
   */
  say(remarks, rest) {
    this.#rest = rest;
    if (remarks.length > 0) {
      this.#queue = [...remarks];
      this.#next();
    } else if (!this.#speaking) {
      this.#speaker.pose(rest);
    }
  }

  /**
   * Shows one moment, and holds it.
   * @param {Remark | undefined} remark
   * @param {Pose} rest
   */
  hold(remark, rest) {
    clearTimeout(this.#timer);
    this.#queue = [];
    this.#speaking = false;
    this.#speaker.bubble(remark ?? null);
    this.#speaker.pose(remark?.pose ?? rest);
  }

  /**
   * Waits before the engine's move, a little longer if a line is still being read.
   * @param {AbortSignal} signal
   */
  replyDelay(signal) {
    // A newcomer would take a long wait for the first move for a slow engine.
    const unread = this.#hasReplied ? this.#readUntil - performance.now() : 0;
    this.#hasReplied = true;
    return pause(Math.min(Math.max(unread, REPLY_DELAY_MS), LONGEST_REPLY_DELAY_MS), signal);
  }

  #next() {
    clearTimeout(this.#timer);
    const remark = this.#queue.shift();
    this.#speaking = remark !== undefined;
    this.#speaker.pose(remark?.pose ?? this.#rest);
    // The last line stays in its bubble until the next move.
    if (!remark) return;
    this.#speaker.bubble(remark);
    this.#readUntil = performance.now() + readingMs(remark);
    const stay = this.#queue.length > 0 ? readingMs(remark) : LINGER_MS;
    this.#timer = setTimeout(() => this.#next(), stay);
  }

  /** The game has moved on: lines still waiting are dropped, and one that has had its time goes. */
  moveOn() {
    this.#queue = [];
    if (!this.#speaking) this.#speaker.bubble(null);
  }
}
