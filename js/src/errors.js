/** @import { ApiError } from "./schema.js" */
/** @import { Answer } from "./messages.js" */

/** A refused request, with the status and the JSON that the HTTP API gives. */
export class KifuneError extends Error {
  /**
   * @param {number} status
   * @param {ApiError} body
   */
  constructor(status, body) {
    super(body.message);
    this.name = "KifuneError";
    this.status = status;
    this.body = body;
    /** Such as `bad_request`, `illegal_move` or `stale`. */
    this.code = body.error;
    /** The `kind` of cause, and the values that the message names. */
    this.detail = body.detail ?? {};
  }
}

/**
 * @param {number} status
 * @param {object | string} body
 * @returns {Answer}
 */
export function jsonAnswer(status, body) {
  const bytes = new TextEncoder().encode(typeof body === "string" ? body : JSON.stringify(body));
  return { next: "answer", status, headers: { "content-type": "application/json" }, bytes };
}

/** @param {unknown} cause */
export function faultAnswer(cause) {
  return jsonAnswer(500, { error: "internal", message: `the engine failed: ${words(cause)}` });
}

export function stoppedAnswer() {
  const message = "the search was stopped before it had a result";
  return jsonAnswer(409, { error: "stopped", message });
}

/**
 * @param {"engine_not_loaded" | "hex_not_loaded"} kind
 * @param {unknown} cause
 */
export function notLoaded(kind, cause) {
  const what = kind === "hex_not_loaded" ? "a file for Hex" : "the engine";
  const message = `${what} could not be loaded: ${words(cause)}`;
  return new KifuneError(424, { error: "not_loaded", message, detail: { kind } });
}

/** @param {number} most */
export function tooLarge(most) {
  const message = `the files come to more than ${most} bytes`;
  return new KifuneError(413, { error: "too_large", message });
}

/** @param {string} cause */
export function badCharacter(cause) {
  const detail = { kind: "bad_character", cause };
  return new KifuneError(422, { error: "bad_file", message: cause, detail });
}

/** @param {unknown} cause */
function words(cause) {
  return cause instanceof Error ? cause.message : String(cause);
}
