// Takes a request through its steps: one worker has the store, and others search.

import { jsonAnswer, KifuneError, stoppedAnswer } from "./errors.js";
import { Pool } from "./pool.js";
import { loadProgram } from "./program.js";
import { createStop, onAbort } from "./stop.js";
import { Thread } from "./thread.js";

/** @import { EngineOptions } from "./engine.js" */
/** @import { Answer, Outcome, Request, Task } from "./messages.js" */
/** @import { Program } from "./program.js" */

/**
 * @template Progress
 * @typedef {object} Control
 * @property {AbortSignal} [signal] Ends the search, and rejects with the signal's reason.
 * @property {AbortSignal} [stop] Ends the search, which still gives its result.
 * @property {(report: Progress) => void} [onProgress]
 */

const MOST_USUAL_WORKERS = 8;
/** A search that has not heeded its stop by then loses its worker. */
const STOP_PATIENCE_MS = 10_000;

export class Service {
  #options;
  #closing = new AbortController();
  /** @type {Set<(reason: unknown) => void>} */
  #pending = new Set();
  /** @type {{program: Program, pool: Pool} | undefined} */
  #running;
  /** @type {Thread | undefined} */
  #home;

  /** @param {EngineOptions} options */
  constructor({ storage, workers, ...others }) {
    const [unknown] = Object.keys(others);
    if (unknown) throw new TypeError(`${unknown} is no option; there are storage and workers`);
    if (workers !== undefined && !(Number.isInteger(workers) && workers > 0)) {
      throw new TypeError(`workers: ${workers} is not a whole number above 0`);
    }
    if (storage !== undefined && typeof storage !== "string") {
      throw new TypeError("storage: give the name of a database");
    }
    this.#options = { storage, workers };
  }

  /**
   * A refusal is an answer too. It rejects only for `signal`, `close` or a throw in `onProgress`.
   * @param {Request} request
   * @param {Control<any>} [control]
   */
  send(request, { signal, stop, onProgress } = {}) {
    return this.#attend(signal, async (pool, leaving) => {
      const load = JSON.stringify(pool.load());
      let outcome = await this.#atHome({ step: "begin", request, load });
      if (outcome.next === "search") {
        outcome = await this.#search(pool, request, outcome, leaving, { stop, onProgress });
      }
      leaving.signal.throwIfAborted();
      if (outcome.next !== "finish") return outcome;
      return this.#atHome({ step: "finish", state: outcome.bytes });
    });
  }

  /** @param {number} [depth] */
  bench(depth) {
    return this.#attend(undefined, (pool) =>
      pool.lend("long", [], (thread) => thread.run({ step: "bench", depth })),
    );
  }

  close() {
    this.#closing.abort(new DOMException("the engine is closed", "AbortError"));
    for (const leave of this.#pending) leave(this.#closing.signal.reason);
    this.#home?.end();
    this.#running?.pool.close();
  }

  /**
   * Runs `steps`, but rejects as soon as their caller leaves.
   * @param {AbortSignal | undefined} signal
   * @param {(pool: Pool, leaving: AbortController) => Promise<Outcome | undefined>} steps
   * @returns {Promise<Answer>}
   */
  async #attend(signal, steps) {
    signal?.throwIfAborted();
    this.#closing.signal.throwIfAborted();
    const leaving = new AbortController();
    const leave = (/** @type {unknown} */ reason) => leaving.abort(reason);
    const forget = onAbort([signal], () => leave(signal?.reason));
    const left = new Promise((_, reject) => {
      onAbort([leaving.signal], () => reject(leaving.signal.reason));
    });
    this.#pending.add(leave);
    try {
      const done = this.#start().then((pool) => steps(pool, leaving));
      return /** @type {Answer} */ (await Promise.race([done, left]));
    } catch (error) {
      if (leaving.signal.aborted || !(error instanceof KifuneError)) throw error;
      return jsonAnswer(error.status, error.body);
    } finally {
      this.#pending.delete(leave);
      forget();
    }
  }

  async #start() {
    const program = await loadProgram();
    this.#closing.signal.throwIfAborted();
    const workers = this.#options.workers ?? Math.min(program.platform.cores, MOST_USUAL_WORKERS);
    this.#running ??= { program, pool: new Pool(workers, () => new Thread(program)) };
    return this.#running.pool;
  }

  /** @param {Task} task */
  async #atHome(task) {
    this.#closing.signal.throwIfAborted();
    const { program } = /** @type {{program: Program}} */ (this.#running);
    if (!this.#home?.isAlive) this.#home = new Thread(program, { name: this.#options.storage });
    return this.#home.run(task);
  }

  /**
   * @param {Pool} pool
   * @param {Request} request
   * @param {Outcome & {next: "search"}} job
   * @param {AbortController} leaving
   * @param {Control<any>} control
   */
  async #search(pool, request, { purpose, deadline_ms, bytes }, leaving, { stop, onProgress }) {
    leaving.signal.throwIfAborted();
    const outcome = await pool.lend(purpose, [leaving.signal, stop], async (thread) => {
      const flag = createStop();
      /** @type {string | undefined} */
      let report;
      /** @type {ReturnType<typeof setTimeout> | undefined} */
      let patience;
      let isDeaf = false;
      const giveUp = () => thread.end(lastWord(report));
      const running = thread.run(
        { step: "search", request, state: bytes, stop: flag.token, deadline_ms },
        {
          progress(json) {
            report = json;
            try {
              if (!leaving.signal.aborted) onProgress?.(JSON.parse(json));
            } catch (error) {
              leaving.abort(error);
            }
          },
          forBook: (text) => void this.#atHome({ step: "keep", text }).catch(() => {}),
          deaf() {
            isDeaf = true;
            if (patience) giveUp();
          },
        },
      );
      const forget = onAbort([leaving.signal, stop], () => {
        flag.raise();
        patience ??= setTimeout(giveUp, isDeaf ? 0 : STOP_PATIENCE_MS);
      });
      try {
        return await running;
      } finally {
        forget();
        clearTimeout(patience);
        flag.raise();
      }
    });
    return outcome ?? stoppedAnswer();
  }
}

/**
 * An analysis reports in the form of its result, but a review reports only how far it is.
 * @param {string | undefined} report
 */
function lastWord(report) {
  return report && "lines" in JSON.parse(report) ? jsonAnswer(200, report) : stoppedAnswer();
}
