// Requests to the service, retried until they get an answer.

import { pause, withDeadline } from "./director.js";
import { recall, remember } from "./preferences.js";

/** @typedef {"offline" | "busy" | null} Trouble */

const LONGEST_RETRY_MS = 4_000;
/** A fault in the service may pass, as when its database was locked, or may not. */
const RETRIES_AFTER_FAULT = 3;

/** The service said no, and why. */
export class Refusal extends Error {
  /** @param {{error: string, message: string, rematch?: string}} body */
  constructor(body) {
    super(body.message);
    this.code = body.error;
    this.rematch = body.rematch;
  }
}

export class Api {
  #onTrouble;
  #askToken;

  /**
   * @param {(trouble: Trouble) => void} onTrouble
   * @param {() => Promise<string>} askToken
   */
  constructor(onTrouble, askToken) {
    this.#onTrouble = onTrouble;
    this.#askToken = askToken;
  }

  /**
   * GETs `path`, or POSTs `body` to it. Sending a change twice is safe, because it names the
   * revision that it applies to. Starting a game names none.
   * @template T
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {object} [body]
   * @returns {Promise<T>}
   */
  async request(path, signal, body) {
    let retries = body && path === "games" ? 0 : RETRIES_AFTER_FAULT;
    for (let wait = 250; ; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
      const answer = await this.#attempt(path, signal, body).catch(() => null);
      signal.throwIfAborted();
      if (!answer || answer.response.status === 503) {
        this.#onTrouble(answer ? "busy" : "offline");
        const asked = Number(answer?.response.headers.get("Retry-After")) * 1_000;
        await pause(asked || wait, signal);
      } else if (answer.response.status === 500 && retries > 0) {
        retries -= 1;
        await pause(wait, signal);
      } else if (answer.response.status === 401) {
        remember("token", await this.#askToken());
      } else {
        this.#onTrouble(null);
        if (!answer.response.ok) throw new Refusal(answer.value);
        return answer.value;
      }
    }
  }

  /**
   * @param {string} path
   * @param {AbortSignal} signal
   * @param {object} [body]
   */
  async #attempt(path, signal, body) {
    const token = recall("token");
    const response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        "Content-Type": "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: body && JSON.stringify(body),
      signal: withDeadline(signal),
    });
    return { response, value: await response.json() };
  }
}
