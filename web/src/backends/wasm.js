// The back end of the static site: the npm package, which keeps everything in this browser.

import { HOME } from "../place.js";

/** @import { Backend } from "../api.js" */
/** @typedef {typeof import("../engine/index.js")} Package */

const NOT_LOADED = 424;
const NOT_STORED = 507;

/** @implements {Backend} */
export class WasmBackend {
  #package;
  #storing;
  #engine;
  #onRefused;

  /**
   * @param {Package} kifune
   * @param {() => void} onRefused Called if the browser will store nothing, and play goes on.
   */
  constructor(kifune, onRefused) {
    this.#package = kifune;
    this.#engine = this.#storing = kifune.createEngine({ storage: `kifune ${HOME}` });
    this.#onRefused = onRefused;
  }

  /** @type {Backend["fetch"]} */
  async fetch(method, path, signal, body) {
    const engine = this.#engine;
    const response = await engine.fetch(`api/${path}`, { method, body, signal });
    if (![NOT_LOADED, NOT_STORED].includes(response.status)) return response;
    const { message, detail } = await response.clone().json();
    if (detail?.kind === "engine_not_loaded") throw new Error(message);
    if (detail?.kind !== "storage_refused") return response;
    if (this.#engine === this.#storing) {
      this.#engine = this.#package.createEngine();
      this.#onRefused();
    }
    return this.fetch(method, path, signal, body);
  }

  /** @type {Backend["watch"]} */
  async watch(request, signal, onProgress) {
    try {
      return await this.#engine.ask(request, { signal, onProgress });
    } catch (error) {
      if (!(error instanceof this.#package.KifuneError)) throw error;
      return error.detail.kind === "engine_not_loaded" ? null : { type: "error", ...error.body };
    }
  }
}
