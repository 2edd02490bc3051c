// What is done with the package in Node and in each browser. The tests judge what comes back.

import { transcript } from "./transcript.js";

const ENDLESS = { moves: "h8 i9 f6", time_ms: 60_000 };

/** Gives `work` an engine of its own. */
function withEngine(work, options) {
  return async (kifune, ...rest) => {
    const engine = kifune.createEngine(options);
    try {
      return await work(engine, ...rest);
    } finally {
      engine.close();
    }
  };
}

const failure = (promise) =>
  promise.then(
    () => null,
    ({ name, status, code, detail, message }) => ({
      name,
      status,
      code,
      kind: detail?.kind,
      message,
    }),
  );

/** Starts a question, and waits for its first report. */
async function underWay(engine, request, control) {
  let answer;
  const report = await new Promise((onProgress, reject) => {
    answer = engine.ask(request, { ...control, onProgress });
    answer.catch(reject);
  });
  return { report, answer };
}

export const scenarios = {
  transcript: withEngine((engine, routes) => transcript(engine.fetch, routes)),

  bench: withEngine((engine, depth) => engine.bench({ depth })),

  hasSharedMemory: () => typeof SharedArrayBuffer === "function",

  /** On the engine that the package's own functions share. */
  ask: (kifune, request) => kifune.ask(request),

  refusal: (kifune, request) => failure(kifune.ask(request)),

  /** Stops a question `afterMs` after it has begun, or else at its first report. */
  async stop(kifune, request, afterMs) {
    const stopper = new AbortController();
    const control = { stop: stopper.signal };
    const { answer } = afterMs
      ? { answer: kifune.ask(request, control) }
      : await underWay(kifune, request, control);
    await new Promise((resolve) => setTimeout(resolve, afterMs));
    const start = performance.now();
    stopper.abort();
    const outcome = await answer.catch((error) => error.body);
    return { outcome, ms: performance.now() - start };
  },

  /** With one worker, a second long search can only run once the first has really ended. */
  abort: withEngine(
    async (engine) => {
      const leaver = new AbortController();
      const { answer } = await underWay(engine, ENDLESS, { signal: leaver.signal });
      const second = engine.analyze({ moves: "h8", depth: 2 });
      const waiter = new AbortController();
      const third = failure(engine.analyze(ENDLESS, { stop: waiter.signal }));
      let load;
      while (load?.waiting !== 2)
        load = (await (await engine.fetch("/api/health")).json()).searches;
      waiter.abort();
      const stoppedInLine = (await third).code;
      leaver.abort();
      return {
        load,
        stoppedInLine,
        first: (await failure(answer)).name,
        second: (await second).depth,
      };
    },
    { workers: 1 },
  ),

  playBesideSearch: withEngine(
    async (engine) => {
      const { answer } = await underWay(engine, ENDLESS);
      const ending = failure(answer);
      const game = await engine.games.reply(await engine.games.create({ colour: "white" }));
      const { games } = await engine.games.list();
      engine.close();
      const closed = [await ending, await failure(engine.games.list())].map((one) => one?.message);
      return { moves: game.moves.length, games: games.length, closed };
    },
    { workers: 1 },
  ),

  async sideBySide(kifune) {
    const [one, other] = [kifune.createEngine(), kifune.createEngine()];
    const { id } = await one.games.create();
    const found = [
      (await one.games.list()).games.length,
      (await failure(other.games.get(id))).code,
    ];
    one.close();
    found.push((await other.games.list()).games.length);
    other.close();
    return found;
  },
};
