// Inside a worker: runs each task in the module, and replaces an instance that has trapped.

import { faultAnswer, jsonAnswer } from "../errors.js";
import glue from "../module.js";
import { watchStop } from "../stop.js";
import { NotStored, Rows } from "../storage/rows.js";

/** @import { FromWorker, Outcome, Task, ToWorker } from "../messages.js" */
/** @import { Exports, Host, Packed } from "../module.js" */

/** Thrown through the module, which cannot wait for a download. The task is then run again. */
class FileNeeded extends Error {}

/**
 * Returns the function that takes the worker's messages.
 * @param {(message: FromWorker) => void} post
 */
export function serve(post) {
  /** @type {WebAssembly.Module} */
  let module;
  /** @type {Rows | undefined} */
  let rows;
  /** @type {Map<string, Uint8Array>} */
  const files = new Map();
  /** @type {{exports: Exports, memory: WebAssembly.Memory} | undefined} */
  let instance;
  /** @type {{id: number, isStopped(): boolean, panic?: string}} */
  let current;

  /** @type {Host} */
  const host = {
    nowMs: Date.now,
    random: (bytes) => void crypto.getRandomValues(bytes),
    isStopped: () => current.isStopped(),
    progress: (progress) => post({ id: current.id, progress }),
    forBook: (forBook) => post({ id: current.id, forBook }),
    shippedFile(name) {
      const bytes = files.get(name);
      if (!bytes) throw new FileNeeded(name);
      return bytes;
    },
    panicked(message) {
      current.panic = message;
    },
    getRow: (key) => rows?.get(key),
    listRows: (prefix) => rows?.list(prefix) ?? [],
    putRow: (key, value) => rows?.put(key, value),
    deleteRow: (key) => rows?.delete(key),
  };

  function instantiate() {
    const exports = glue(host);
    return { exports, memory: exports.initSync({ module }).memory };
  }

  /**
   * @param {number} id
   * @param {Task} task
   * @returns {Outcome}
   */
  function run(id, task) {
    current = { id, isStopped: () => false };
    if (task.step === "search") {
      current.isStopped = watchStop(task.stop, task.deadline_ms, () => post({ id, isDeaf: true }));
    }
    try {
      instance ??= instantiate();
      const [head, bytes] = call(instance.exports, task);
      return { ...JSON.parse(head), bytes };
    } catch (cause) {
      // Nothing was unwound, so its locks and its heap cannot be trusted.
      instance = undefined;
      throw current.panic ?? cause;
    }
  }

  return async (/** @type {ToWorker} */ message) => {
    if ("setup" in message) {
      module = message.setup.module;
      rows = message.setup.store && new Rows(message.setup.store.name);
      return;
    }
    const { id, task } = message;
    if (message.file) files.set(...message.file);
    const work = () => run(id, task);
    const running = async () => (rows ? rows.run(work, () => instance?.exports.forget()) : work());
    const outcome = await running().catch((cause) => {
      if (cause instanceof FileNeeded)
        return /** @type {const} */ ({ next: "load", name: cause.message });
      return cause instanceof NotStored ? jsonAnswer(507, cause.body) : faultAnswer(cause);
    });
    post({ id, outcome, memoryBytes: instance?.memory.buffer.byteLength ?? 0 });
  };
}

/**
 * @param {Exports} exports
 * @param {Task} task
 * @returns {Packed}
 */
function call(exports, task) {
  switch (task.step) {
    case "begin":
      return exports.begin(task.request.method, task.request.path, task.request.body, task.load);
    case "search":
      return exports.search(task.request.method, task.request.path, task.request.body, task.state);
    case "finish":
      return exports.finish(task.state);
    case "keep":
      return exports.keep(task.text);
    case "bench":
      return exports.bench(task.depth);
  }
}
