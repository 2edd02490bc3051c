import { readFile, realpath, stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { badCharacter } from "../errors.js";
import { download } from "./browser.js";

/** @import { Platform } from "../messages.js" */

/** @returns {Platform} */
export function node() {
  return {
    cores: availableParallelism(),
    compile: async (address) => WebAssembly.compile(await readFile(address)),
    read: (address) => (address.protocol === "file:" ? readFile(address) : download(address)),
    readPicture: (address, folder) =>
      address.protocol === "file:" ? readWithin(address, folder) : download(address),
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

/**
 * A stranger's link could publish a private picture, and a pipe or a device would never end.
 * @param {URL} address
 * @param {URL} folder
 */
async function readWithin(address, folder) {
  const [path, home] = await Promise.all([realpath(address), realpath(folder)]);
  const name = fileURLToPath(address);
  if (!path.startsWith(join(home, sep))) {
    throw badCharacter(`${name}: it is a link that leaves the character's folder`);
  }
  if (!(await stat(path)).isFile()) throw badCharacter(`${name}: it is not a plain file`);
  return readFile(path);
}
