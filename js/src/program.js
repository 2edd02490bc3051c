// The compiled module and its files, which all engines share.

import { notLoaded } from "./errors.js";
import { FILES } from "./files.js";
import { browser } from "./platform/browser.js";

/** @import { Platform } from "./messages.js" */
/** @typedef {Awaited<ReturnType<typeof loadProgram>>} Program */

/** @type {() => Promise<Platform>} */
export const loadPlatform = once("engine_not_loaded", async () => {
  if (!globalThis.process?.versions?.node || "importScripts" in globalThis) return browser();
  // A name that no bundler can follow keeps Node's modules out of a browser's bundle.
  const name = "./platform/node.js";
  return (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)).node();
});

export const loadProgram = once("engine_not_loaded", async () => {
  const platform = await loadPlatform();
  const readers = Object.entries(FILES).map(([name, address]) => {
    const kind = name.includes("hex") ? "hex_not_loaded" : "engine_not_loaded";
    return /** @type {const} */ ([name, once(kind, () => platform.read(address))]);
  });
  const module = await platform.compile(FILES["kifune.wasm"]);
  return { platform, module, readers: Object.fromEntries(readers) };
});

/**
 * Remembers a success, and tries again after a failure.
 * @template T
 * @param {Parameters<typeof notLoaded>[0]} kind
 * @param {() => Promise<T>} load
 */
function once(kind, load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  return () => {
    loading ??= load().catch((cause) => {
      loading = undefined;
      throw notLoaded(kind, cause);
    });
    return loading;
  };
}
