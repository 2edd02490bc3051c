import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { download } from "./browser.js";

/** @import { Platform } from "../messages.js" */

/** @returns {Platform} */
export function node() {
  return {
    cores: availableParallelism(),
    compile: async (address) => WebAssembly.compile(await readFile(address)),
    read: (address) => (address.protocol === "file:" ? readFile(address) : download(address)),
    // One letter before a colon is a Windows drive.
    resolve: (address) => (/^\w{2,}:/.test(address) ? new URL(address) : pathToFileURL(address)),
    spawn(onMessage, onError) {
      // A worker would inherit flags, such as --input-type, that it cannot start with.
      const worker = new Worker(new URL("../worker/node.js", import.meta.url), { execArgv: [] });
      worker.on("message", onMessage).on("error", onError);
      return {
        post: (message) => worker.postMessage(message),
        hold: (isHeld) => (isHeld ? worker.ref() : worker.unref()),
        end: () => void worker.terminate(),
      };
    },
  };
}
