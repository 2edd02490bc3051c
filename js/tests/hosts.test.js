// The installed package in Node, Chromium and Firefox, against the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, describe, test } from "node:test";
import { HOSTS, PROGRAM, startHost, startService } from "./hosts.js";
import { transcript } from "./transcript.js";

const BENCH_DEPTH = 8;
const ENDLESS = { moves: "h8 i9 f6", time_ms: 60_000 };
const HEX = { game: "hex", size: 5, question: "eval" };

const service = await startService();
const { paths } = await (await service.fetch("/api/openapi.json")).json();
// The package's `onProgress` and `stop` stand for the WebSocket.
const routes = Object.entries(paths)
  .filter(([path]) => path !== "/api/analysis/live")
  .flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path.replace("/api/", "")]),
  );
const expected = await transcript(service.fetch, routes).finally(service.close);
const bench = JSON.parse(execFileSync(PROGRAM, ["bench", "--json", `--depth=${BENCH_DEPTH}`]));

test("the script meets every kind of answer", () => {
  const statuses = new Set(expected.map(({ status }) => status));
  assert.deepEqual([...statuses].sort(), [200, 201, 204, 400, 404, 405, 409, 413, 422]);
  const answers = expected.map(({ answer }) => answer ?? {});
  assert.ok(answers.some(({ warning }) => warning?.cause === "allows_win"));
  assert.ok(answers.some(({ report }) => report?.moves.length > 0));
  assert.ok(answers.some(({ attempt }) => attempt?.due));
  assert.ok(answers.some(({ problems }) => problems?.[0].added));
});

for (const name of HOSTS) {
  describe(name, { timeout: 600_000 }, () => {
    let host;
    before(async () => {
      host = await startHost(name);
    });
    after(() => host?.close());

    test("the bench has the native signature", async () => {
      const { signature, nodes } = await host.run("bench", BENCH_DEPTH);
      assert.deepEqual([signature, nodes], [bench.signature, bench.nodes]);
    });

    test("every route of the server answers as it does there", async () => {
      const lines = await host.run("transcript", routes);
      for (const [index, line] of expected.entries()) assert.deepEqual(lines[index], line);
    });

    test("a stopped analysis gives its result, and a stopped review is refused", async () => {
      assert.equal(await host.run("hasSharedMemory"), name === "node");
      for (const request of [ENDLESS, { ...ENDLESS, game: "hex", moves: "c2 f6" }]) {
        const { outcome } = await host.run("stop", request);
        assert.ok(outcome.best && outcome.time_ms < request.time_ms, JSON.stringify(outcome));
      }
      const review = { question: "review", moves: "h8 i9 f6 g7 g8 f8 e9", nodes: 300_000 };
      const { outcome } = await host.run("stop", review);
      // These are the module's words, so the search has heard the stop.
      assert.equal(outcome.error, "stopped");
      assert.match(outcome.message, /review/);
    });

    test("an abort frees the worker for the next in line", async () => {
      assert.deepEqual(await host.run("abort"), {
        load: { workers: 1, running: 1, waiting: 2, refused: 0 },
        stoppedInLine: "stopped",
        first: "AbortError",
        second: 2,
      });
    });

    test("games go on beside a long search, until the engine is closed", async () => {
      const closed = ["the engine is closed", "the engine is closed"];
      assert.deepEqual(await host.run("playBesideSearch"), { moves: 1, games: 1, closed });
    });

    test("engines keep their games apart", async () => {
      assert.deepEqual(await host.run("sideBySide"), [1, "not_found", 0]);
    });

    if (name === "node") return;

    test("it loads from another origin, and tries a missing file again", async () => {
      await host.open({ isForeign: true });
      for (const [file, kind] of [
        ["kifune.wasm", "engine_not_loaded"],
        ["hex.safetensors", "hex_not_loaded"],
      ]) {
        host.missing.add(file);
        const refusal = await host.run("refusal", HEX);
        host.missing.clear();
        assert.deepEqual([refusal.status, refusal.kind], [424, kind]);
        assert.ok(refusal.message.includes(file), refusal.message);
      }
      assert.equal(await host.run("refusal", HEX), null);
      assert.ok((await host.run("stop", ENDLESS)).outcome.best);
    });

    test("under a policy that hides the stop, an analysis still gives its last report", async () => {
      await host.open({ isForeign: true, policy: "connect-src http://127.0.0.1:*" });
      const { outcome } = await host.run("stop", ENDLESS);
      assert.ok(outcome.best && outcome.time_ms < ENDLESS.time_ms, JSON.stringify(outcome));
      assert.equal((await host.run("ask", { moves: "h8", depth: 2 })).depth, 2);
    });
  });
}
