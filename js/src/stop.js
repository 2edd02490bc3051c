// How a stop reaches a worker that is busy, and so reads no messages.
//
// Shared memory needs special response headers in a browser. Without it, the worker keeps reading
// an empty blob, whose address the other side revokes. Ending the worker would lose the search's
// result, and Chromium lets a busy worker run for two seconds more.

/** @import { StopToken } from "./messages.js" */

/** A read takes a millisecond or two from the search. */
const POLL_MS = 50;

/** @returns {{token: StopToken, raise(): void}} */
export function createStop() {
  if (typeof SharedArrayBuffer === "function") {
    const token = new Int32Array(new SharedArrayBuffer(4));
    return { token, raise: () => void Atomics.store(token, 0, 1) };
  }
  const token = URL.createObjectURL(new Blob());
  return { token, raise: () => URL.revokeObjectURL(token) };
}

/** @type {boolean | undefined} A page's content security policy may forbid it. */
let canReadBlobs;

/**
 * The worker's side: a cheap function that says whether to stop.
 * @param {StopToken} token
 * @param {number} deadlineMs
 * @param {() => void} onDeaf Called if no stop can be heard.
 */
export function watchStop(token, deadlineMs, onDeaf) {
  const start = performance.now();
  let [isStopped, nextPoll] = [false, start + POLL_MS];
  /** @param {number} now */
  const isRaised = (now) => {
    if (typeof token !== "string") return Atomics.load(token, 0) === 1;
    if (now < nextPoll) return false;
    canReadBlobs ??= isReadable(URL.createObjectURL(new Blob()));
    if (!canReadBlobs) onDeaf();
    const isRevoked = canReadBlobs && !isReadable(token);
    nextPoll = canReadBlobs ? performance.now() + POLL_MS : Number.POSITIVE_INFINITY;
    return isRevoked;
  };
  return () => {
    const now = performance.now();
    isStopped ||= now - start > deadlineMs || isRaised(now);
    return isStopped;
  };
}

/** @param {string} address */
function isReadable(address) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/**
 * Calls `action` for each signal that is or becomes aborted, until the returned function is called.
 * @param {(AbortSignal | undefined)[]} signals
 * @param {() => void} action
 */
export function onAbort(signals, action) {
  for (const signal of signals) {
    if (signal?.aborted) action();
    else signal?.addEventListener("abort", action);
  }
  return () => {
    for (const signal of signals) signal?.removeEventListener("abort", action);
  };
}
