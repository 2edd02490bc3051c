// Requests to the service, retried until they get an answer. `backends/` has its two forms.

import { recall, remember } from "./preferences.js";
import { pause } from "./timers.js";

/** @typedef {"offline" | "busy" | null} Outage */

/**
 * @typedef {object} Backend
 * @property {(method: string, path: string, signal: AbortSignal, body?: string | ArrayBuffer) => Promise<Response>} fetch
 *   `path` is what follows `api/`. It rejects if the service cannot be reached.
 * @property {(request: object, signal: AbortSignal, onProgress: (report: any) => void) => Promise<any>} watch
 *   Asks a question until `signal` ends it. It resolves with the result, with a refusal whose `type`
 *   is `error`, or with null if the service is lost.
 */

const LONGEST_RETRY_MS = 4_000;
/** A fault in the service may pass, as when its database was locked, or may not. */
const RETRIES_AFTER_FAULT = 3;

/** The service said no, and why. */
export class ApiError extends Error {
  /** @param {{error: string, message: string, detail?: Record<string, string>, rematch?: string}} body */
  constructor(body) {
    super(body.message);
    this.code = body.error;
    this.detail = body.detail ?? {};
    this.rematch = body.rematch;
  }
}

export class Api {
  #backend;
  #onOutage;
  #askToken;

  /**
   * @param {Backend} backend
   * @param {(outage: Outage) => void} onOutage
   * @param {(wasWrong: boolean) => Promise<string>} askToken
   */
  constructor(backend, onOutage, askToken) {
    this.#backend = backend;
    this.#onOutage = onOutage;
    this.#askToken = askToken;
  }

  /**
   * GETs `path`, or POSTs `body` to it. Sending a change twice is safe, because it names the
   * revision that it applies to. Starting a game or a study names none.
   * @template T
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {object} [body]
   * @returns {Promise<T>}
   */
  async request(path, signal, body) {
    return (await this.send(body ? "POST" : "GET", path, signal, body && JSON.stringify(body)))
      .value;
  }

  /**
   * As `request`, for any method, and for files. A file comes back as a `Blob`.
   * @param {string} method
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {string | ArrayBuffer} [body]
   */
  async send(method, path, signal, body) {
    let retries = body && path === "games" ? 0 : RETRIES_AFTER_FAULT;
    for (let wait = 250; ; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
      const token = recall("token");
      const answer = await this.#attempt(method, path, signal, body).catch(() => null);
      signal.throwIfAborted();
      if (!answer || answer.response.status === 503) {
        this.#onOutage(answer ? "busy" : "offline");
        const asked = Number(answer?.response.headers.get("Retry-After")) * 1_000;
        await pause(asked || wait, signal);
      } else if (answer.response.status === 500 && retries > 0) {
        retries -= 1;
        await pause(wait, signal);
      } else if (answer.response.status === 401) {
        this.#onOutage(null);
        // Another request may have asked for it meanwhile.
        if (token === recall("token")) remember("token", await this.#askToken(Boolean(token)));
      } else {
        this.#onOutage(null);
        if (!answer.response.ok) throw new ApiError(answer.value);
        return answer;
      }
    }
  }

  /**
   * Asks an analysis, and follows its progress.
   * @param {object} request
   * @param {AbortSignal} signal
   * @param {(report: any) => void} onProgress
   */
  async watch(request, signal, onProgress = () => {}) {
    for (let wait = 250; ; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
      signal.throwIfAborted();
      const last = await this.#backend.watch(request, signal, (report) => {
        this.#onOutage(null);
        onProgress(report);
      });
      signal.throwIfAborted();
      if (last && last.error !== "busy") {
        this.#onOutage(null);
        if (last.type === "error") throw new ApiError(last);
        return last;
      }
      // It is not known why it failed. A request waits for the service, or asks for its token.
      if (last) this.#onOutage("busy");
      else await this.request("character", signal);
      await pause(wait, signal);
    }
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {string | ArrayBuffer} [body]
   */
  async #attempt(method, path, signal, body) {
    const response = await this.#backend.fetch(method, path, signal, body);
    const isBytes = response.headers.get("Content-Type") === "application/octet-stream";
    const value = await (isBytes || response.status === 204 ? response.blob() : response.json());
    return { response, value };
  }
}
