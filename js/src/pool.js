// The workers that search. Each kind of search has a queue of its own, so that a game's reply never
// waits for an analysis, nor a hint for a review.

import { onAbort } from "./stop.js";

/** @import { Purpose } from "./messages.js" */
/** @import { Thread } from "./thread.js" */

/** A module's memory never shrinks, so a worker that a large proof has swollen is let go. */
const MOST_KEPT_BYTES = 320 << 20;

export class Pool {
  #workers;
  #spawn;
  /** @type {Record<Purpose, {running: number, waiting: Set<() => void>}>} */
  #queues = {
    play: { running: 0, waiting: new Set() },
    brief: { running: 0, waiting: new Set() },
    long: { running: 0, waiting: new Set() },
  };
  /** @type {Thread[]} The last to be used, whose tables are warm, is the next. */
  #idle;
  /** @type {Set<Thread>} */
  #busy = new Set();

  /**
   * @param {number} workers For each kind of search.
   * @param {() => Thread} spawn
   */
  constructor(workers, spawn) {
    this.#workers = workers;
    this.#spawn = spawn;
    this.#idle = [spawn()];
  }

  /**
   * Runs `work` when its turn comes. It gives nothing if a signal is aborted while it waits.
   * @template T
   * @param {Purpose} purpose
   * @param {(AbortSignal | undefined)[]} signals
   * @param {(thread: Thread) => Promise<T>} work
   */
  async lend(purpose, signals, work) {
    const queue = this.#queues[purpose];
    if (queue.running < this.#workers) queue.running += 1;
    else if (!(await waitInLine(queue.waiting, signals))) return undefined;
    /** @type {Thread | undefined} */
    let thread;
    try {
      this.#idle = this.#idle.filter((idle) => idle.isAlive);
      thread = this.#idle.pop() ?? this.#spawn();
      this.#busy.add(thread);
      return await work(thread);
    } finally {
      if (thread) this.#takeBack(thread);
      const [next] = queue.waiting;
      if (next) next();
      else queue.running -= 1;
    }
  }

  /** As `/api/health` gives it. */
  load() {
    const waiting = Object.values(this.#queues).reduce((sum, queue) => sum + queue.waiting.size, 0);
    return { workers: this.#workers, running: this.#busy.size, waiting, refused: 0 };
  }

  close() {
    for (const thread of [...this.#idle, ...this.#busy]) thread.end();
  }

  /** @param {Thread} thread */
  #takeBack(thread) {
    this.#busy.delete(thread);
    if (thread.memoryBytes > MOST_KEPT_BYTES) thread.end();
    else this.#idle.push(thread);
  }
}

/**
 * Whether a search that has ended passed its place on, before any of the signals was aborted.
 * @param {Set<() => void>} line
 * @param {(AbortSignal | undefined)[]} signals
 * @returns {Promise<boolean>}
 */
async function waitInLine(line, signals) {
  let forget = () => {};
  const hasTurn = await new Promise((resolve) => {
    const start = () => resolve(line.delete(start));
    line.add(start);
    forget = onAbort(signals, () => resolve(!line.delete(start)));
  });
  forget();
  return hasTurn;
}
