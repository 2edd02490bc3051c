// The installed package as a Node project meets it: its types, its example, and its failures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { DIST, PROJECT } from "./hosts.js";

const { createEngine, KifuneError } = await import(pathToFileURL(join(DIST, "index.js")));
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** It fails unless the process exits by itself. */
function node(words, input = "") {
  const options = { cwd: PROJECT, input, encoding: "utf8", timeout: 600_000 };
  return execFileSync(process.execPath, words, options);
}

function engineFor(t, options) {
  const engine = createEngine(options);
  t.after(engine.close);
  return engine;
}

test("the module leaves room for the page in a first visit of 2 MB", () => {
  assert.ok(gzipSync(readFileSync(join(DIST, "kifune.wasm"))).length < 1_630_000);
});

test("the bot plays and talks", () => {
  copyFileSync(here("../../examples/node_bot.mjs"), join(PROJECT, "bot.mjs"));
  assert.ok(readFileSync(join(PROJECT, "bot.mjs"), "utf8").split("\n").length < 40);
  const said = node(["bot.mjs"], "h8\nh8\nundo\nh8\nresign\n");
  assert.match(said, /^\[\w+\] .+/);
  assert.equal(said.match(/^I play [a-o]\d+ \(\w+\)\.$/gm).length, 2);
  assert.match(said, /h8 is/);
  assert.match(said, /\] .+\nThe winner is white\.\n$/);
});

test("the types accept right calls and refuse wrong ones", () => {
  copyFileSync(here("typed.ts"), join(PROJECT, "typed.ts"));
  mkdirSync(join(PROJECT, "mo"));
  const character = 'version = 2\n[name]\nen = "Mo"\n[pictures]\nidle = "at rest.svg"\n';
  writeFileSync(join(PROJECT, "mo/mo.toml"), character);
  writeFileSync(join(PROJECT, "mo/at rest.svg"), '<svg xmlns="http://www.w3.org/2000/svg"/>');
  const flags = ["--strict", "--module", "nodenext", "--target", "es2023"];
  node([here("../../web/node_modules/typescript/bin/tsc"), ...flags, "typed.ts"]);
  // It calls every typed function, so running it shows that each reaches its route.
  assert.equal(node(["typed.js"]), "done\n");
});

test("a refusal is a KifuneError with the API's JSON", async (t) => {
  const engine = engineFor(t);
  const error = await engine.analyze({ moves: "h8 h8" }).catch((error) => error);
  assert.ok(error instanceof KifuneError);
  assert.deepEqual([error.status, error.code, error.detail.point], [422, "illegal_move", "h8"]);
  await assert.rejects(engine.ask({ question: "best" }), /unknown variant `best`/);
  await assert.rejects(engine.games.get("../health"), { code: "not_found" });
  await assert.rejects(engine.bench({ depth: 0 }), { code: "bad_request" });
  await assert.rejects(engine.analyze({}, { signal: AbortSignal.abort("no") }), /no/);
  assert.throws(() => createEngine({ worker: 2 }), /worker is no option/);
  assert.throws(() => createEngine({ workers: 0 }), /workers: 0/);
});

test("a number that JSON lacks is refused, and not taken for the default", async (t) => {
  const engine = engineFor(t);
  await assert.rejects(engine.analyze({ nodes: 1, time_ms: Infinity }), /time_ms: .*Infinity/);
  await assert.rejects(engine.games.create({ level: Number.NaN }), /level: .*NaN/i);
});

test("a character's pictures are plain files of its own folder, of a bounded size", async (t) => {
  const { characters } = engineFor(t);
  const folder = join(PROJECT, "stranger");
  mkdirSync(join(folder, "art"), { recursive: true });
  const picture = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  for (const path of [`${folder}-private.svg`, join(folder, "art/own.svg")]) {
    writeFileSync(path, picture);
  }
  symlinkSync(`${folder}-private.svg`, join(folder, "out.svg"));
  symlinkSync("art/own.svg", join(folder, "in.svg"));
  const add = (idle) => {
    const file = join(folder, "mo.toml");
    writeFileSync(file, `version = 2\nname.en = "Mo"\npictures.idle = "${idle}"\n`);
    return characters.add(file);
  };
  await assert.rejects(add("out.svg"), { code: "bad_file", message: /out\.svg: .* leaves/ });
  await assert.rejects(add("art"), { code: "bad_file", message: /art: it is not a plain file/ });
  assert.deepEqual((await add("in.svg")).poses, ["idle"]);
  const huge = { "mo.toml": new Uint8Array(17 << 20) };
  await assert.rejects(characters.add(huge), { status: 413, message: /the files come to/ });
});

test("a throw in onProgress ends the search, and rejects", async (t) => {
  const engine = engineFor(t, { workers: 1 });
  const onProgress = () => assert.fail("mine");
  await assert.rejects(engine.analyze({ moves: "h8", time_ms: 60_000 }, { onProgress }), /mine/);
  assert.equal((await engine.analyze({ moves: "h8", depth: 2 })).depth, 2);
});

test("an aborted reply leaves the game as it was", async (t) => {
  const { games } = engineFor(t, { workers: 1 });
  const game = await games.create({ level: "master", moves: "h8 i9 f6" });
  const leaver = new AbortController();
  const reply = games.reply(game, { signal: leaver.signal });
  leaver.abort();
  await assert.rejects(reply, { name: "AbortError" });
  await games.reply(await games.create({ level: "beginner", colour: "white" }));
  assert.equal((await games.get(game.id)).revision, game.revision);
});

test("a panic is an error, and the engine goes on", async (t) => {
  const damaged = join(PROJECT, "damaged");
  cpSync(DIST, damaged, { recursive: true });
  writeFileSync(join(damaged, "hex.safetensors"), "<!doctype html>");
  const engine = (await import(pathToFileURL(join(damaged, "index.js")))).createEngine();
  t.after(engine.close);
  await assert.rejects(engine.evaluate({ game: "hex" }), { status: 500, message: /panicked/ });
  assert.equal((await engine.analyze({ moves: "h8", depth: 2 })).depth, 2);
});

test("running out of memory is an error, and loses no game", () => {
  const script = `
    import { createEngine } from "kifune";
    const { games, book } = createEngine();
    const { id } = await games.create();
    const { code } = await book.import(new Uint8Array(100 << 20)).catch((error) => error);
    console.log(code, (await games.get(id)).id === id);`;
  const flags = ["--wasm-max-mem-pages=1024", "--input-type=module"];
  assert.equal(node([...flags, "--eval", script]), "internal true\n");
});
