// One worker, as the thread that started it sees it.

import { faultAnswer, jsonAnswer, notLoaded, stoppedAnswer } from "./errors.js";

/** @import { FromWorker, Outcome, Setup, Task } from "./messages.js" */
/** @import { Program } from "./program.js" */
/** @typedef {{progress(json: string): void, forBook(text: string): void, deaf(): void}} Listener */

export class Thread {
  isAlive = true;
  memoryBytes = 0;
  #program;
  #port;
  #lastId = 0;
  #hasAnswered = false;
  /** @type {Map<number, {task: Task, listener?: Listener, resolve(outcome: Outcome): void}>} */
  #calls = new Map();

  /**
   * @param {Program} program
   * @param {Setup["store"]} [store]
   */
  constructor(program, store) {
    this.#program = program;
    this.#port = program.platform.spawn(
      (message) => this.#receive(message),
      (cause) => {
        const { status, body } = notLoaded("engine_not_loaded", cause);
        this.end(this.#hasAnswered ? faultAnswer(cause) : jsonAnswer(status, body));
      },
    );
    this.#port.post({ setup: { module: program.module, store } });
    this.#port.hold(false);
  }

  /**
   * @param {Task} task
   * @param {Listener} [listener]
   * @returns {Promise<Outcome>}
   */
  run(task, listener) {
    return new Promise((resolve) => {
      const id = ++this.#lastId;
      this.#port.post({ id, task });
      this.#calls.set(id, { task, listener, resolve });
      this.#port.hold(true);
    });
  }

  /** @param {Outcome} [outcome] For the tasks that are under way. */
  end(outcome = stoppedAnswer()) {
    this.isAlive = false;
    for (const id of this.#calls.keys()) this.#settle(id, outcome);
    this.#port.end();
  }

  /** @param {FromWorker} message */
  #receive(message) {
    const { id } = message;
    const call = this.#calls.get(id);
    this.#hasAnswered = true;
    if (!call) return;
    if ("progress" in message) return call.listener?.progress(message.progress);
    if ("forBook" in message) return call.listener?.forBook(message.forBook);
    if ("isDeaf" in message) return call.listener?.deaf();
    this.memoryBytes = message.memoryBytes;
    if (message.outcome.next !== "load") return this.#settle(id, message.outcome);
    const { name } = message.outcome;
    this.#program.readers[name]().then(
      (bytes) => this.#port.post({ id, task: call.task, file: [name, bytes] }),
      (error) => this.#settle(id, jsonAnswer(error.status, error.body)),
    );
  }

  /**
   * @param {number} id
   * @param {Outcome} outcome
   */
  #settle(id, outcome) {
    this.#calls.get(id)?.resolve(outcome);
    this.#calls.delete(id);
    this.#port.hold(this.#calls.size > 0);
  }
}
