import { backup, book, characters, games, puzzles, questions, readJson, studies } from "./api.js";
import { Service } from "./service.js";

/** @import { Control } from "./service.js" */

/**
 * @typedef {object} EngineOptions
 * @property {string} [storage] The name of an IndexedDB database, in which a browser keeps games,
 *   studies and progress. Without one they last as long as the engine.
 * @property {number} [workers] How many searches of one kind run at once; others wait their turn.
 *   The default is one for each core, up to 8.
 */

/**
 * @typedef {object} Bench
 * @property {string} network
 * @property {number} depth
 * @property {number} nodes
 * @property {number} nodes_per_second
 * @property {number} signature The same on every machine, and in `kifune bench`.
 */

/**
 * @typedef {object} EngineParts
 * @property {ReturnType<typeof games>} games
 * @property {ReturnType<typeof studies>} studies
 * @property {ReturnType<typeof puzzles>} puzzles
 * @property {ReturnType<typeof book>} book
 * @property {ReturnType<typeof characters>} characters
 * @property {ReturnType<typeof backup>} backup
 * @property {(input: string | URL | Request, init?: RequestInit & Omit<Control<unknown>, "signal">) => Promise<Response>} fetch
 *   Takes and gives what `fetch` does for `/api/...` on `kifune serve`.
 * @property {(request?: {depth?: number}) => Promise<Bench>} bench Runs `kifune bench`'s searches.
 * @property {() => void} close Ends the workers, and rejects every pending or later request.
 */

/** @typedef {ReturnType<typeof questions> & EngineParts} Engine */

/**
 * An engine with games, studies and progress of its own. It starts with its first request.
 * @param {EngineOptions} [options]
 * @returns {Engine}
 */
export function createEngine(options = {}) {
  const service = new Service(options);
  return {
    ...questions(service),
    games: games(service),
    studies: studies(service),
    puzzles: puzzles(service),
    book: book(service),
    backup: backup(service),
    characters: characters(service),

    async fetch(input, init = {}) {
      const address = input instanceof Request ? input : new URL(input, "http://kifune.invalid/");
      const sent = new Request(address, init);
      const { pathname, search } = new URL(sent.url);
      const body = new Uint8Array(await sent.arrayBuffer());
      const { status, headers, bytes } = await service.send(
        { method: sent.method, path: pathname + search, body },
        { ...init, signal: init.signal ?? sent.signal },
      );
      const isEmpty = status === 204 || sent.method === "HEAD";
      return new Response(isEmpty ? null : bytes, { status, headers });
    },

    async bench({ depth } = {}) {
      return readJson(await service.bench(depth));
    },

    close() {
      service.close();
    },
  };
}
