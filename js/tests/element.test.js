// `<kifune-game>` in a browser, from the installed package.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertSound, browser, button, cell, PHONE, shows } from "../../web/tests/harness.js";
import { DIST, TYPES } from "./hosts.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/web_page", import.meta.url));
const INSTALLED = "/node_modules/kifune/dist/";

/** It serves the example's folder with the package installed, and at `/page` the body asked for. */
async function serve(request, response) {
  const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
  const isPage = pathname === "/page";
  const file = pathname.startsWith(INSTALLED)
    ? join(DIST, pathname.slice(INSTALLED.length))
    : join(EXAMPLE, pathname);
  const body = isPage ? searchParams.get("html") : await readFile(file).catch(() => null);
  const type = TYPES[extname(file)] ?? "text/html; charset=utf-8";
  response.writeHead(body ? 200 : 404, {
    "Content-Type": type,
    "Access-Control-Allow-Origin": "*",
  });
  response.end(body);
}

const servers = [createServer(serve), createServer(serve)];
await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
const [HOME, ELSEWHERE] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
after(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** Opens a page that has `body`, where `heard` gathers the events and `element` is the first. */
async function open(t, body, { from = "", address, ...options } = {}) {
  const context = await browser.newContext({ locale: "en", ...options });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(() => {
    window.heard = [];
    for (const name of ["start", "move", "change", "say", "end", "error"]) {
      addEventListener(`kifune-${name}`, ({ detail }) => heard.push({ name, ...detail }));
    }
  });
  const html = `<!doctype html><html lang="en"><title>Host</title>
    <meta name="viewport" content="width=device-width"><main><h1>Host</h1>${body}</main>
    <script type="module" src="${from}${INSTALLED}element.js"></script>`;
  await page.goto(address ?? `${HOME}/page?${new URLSearchParams({ html })}`);
  await page.evaluate(() => {
    window.element = document.querySelector("kifune-game");
  });
  return page;
}

/** Calls a method of the element, and gives its value or the message of its error. */
function call(page, method, ...rest) {
  const work = ([method, rest]) => element[method](...rest).catch((error) => error.message);
  return page.evaluate(work, [method, rest]);
}

function setAttributes(page, attributes) {
  return page.evaluate((attributes) => {
    for (const name of element.getAttributeNames()) element.removeAttribute(name);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  }, attributes);
}

const stones = (page, count) =>
  page.waitForFunction((n) => element.shadowRoot.querySelectorAll(".stone").length === n, count);

test("the example plays a game with its own character, on a phone", async (t) => {
  const text = ["index.html", "maren.toml"].map((name) => readFileSync(join(EXAMPLE, name)));
  assert.ok(text.join("").split("\n").length < 40);
  const page = await open(t, "", { address: `${HOME}/index.html`, ...PHONE });
  await shows(page, "#bubble", "Ahoy. Five in a row");
  await shows(page, "#far-player", "Maren");
  await page.waitForFunction(() => heard.some(({ pose }) => pose === "beam"));
  await page.locator("#figure[data-pose=idle] img").waitFor();
  assert.ok(await page.locator("#figure img").evaluate((i) => i.decode().then(() => i.width)));
  const board = page.locator(".diagram");
  const colour = await board.evaluate((diagram) => getComputedStyle(diagram).backgroundColor);
  assert.equal(colour, "rgb(207, 224, 232)");
  await cell(page, "e5").tap();
  await shows(page, "#detail", "Tap again");
  await cell(page, "e5").tap();
  await stones(page, 2);
  await call(page, "ready");
  await assertSound(page);
  await button(page, "Resign").tap();
  await shows(page, "#question", "Resign this game?");
  await page.locator("#confirm").tap();
  await shows(page, "#bubble", "Come back when the fog lifts.");
  await shows(page, "output", "1");
  await button(page, "New game").tap();
  await stones(page, 0);
});

test("the host page plays by methods, and hears what happens", async (t) => {
  const page = await open(t, `<kifune-game level="0" seed="1"></kifune-game>`, { from: ELSEWHERE });
  const game = await call(page, "play", " H8");
  assert.deepEqual([game.settings.level, game.moves.length, game.moves[0].point], [0, 2, "h8"]);
  assert.equal(await call(page, "play", "h8"), "h8 is taken.");
  assert.equal(await call(page, "play", "z99"), "“z99” is not a point on this board.");
  assert.equal(await call(page, "play", "swap"), "You cannot swap now.");
  const hint = await call(page, "hint");
  await page.locator(`.hint[data-at=${hint.best}]`).waitFor();
  assert.equal((await call(page, "takeBack")).moves.length, 0);
  assert.match(await call(page, "takeBack"), /take back/);
  assert.match(await call(page, "choose", "purple"), /purple/);
  assert.equal((await call(page, "resign")).result.winner, "white");
  assert.equal(await call(page, "play", "h8"), "You cannot place a stone now.");
  const heard = await page.evaluate(() => heard);
  const names = heard.map(({ name }) => name).filter((name) => name !== "say");
  assert.equal(names.join(" "), "start move change move change change error change end");
  assert.deepEqual(
    heard.flatMap(({ move }) => move ?? []),
    game.moves,
  );
  const { text, language, pose } = heard.find(({ name }) => name === "say");
  assert.deepEqual([text, language, pose], [game.remarks[0].text, "en", game.remarks[0].pose]);
  assert.notEqual((await call(page, "newGame")).id, game.id);
  assert.equal(await page.evaluate(() => element.state.result), null);
});

test("attributes choose the game, and a bad one is named", async (t) => {
  const page = await open(t, `<kifune-game size="big"></kifune-game>`);
  await shows(page, "[role=alert]", 'size: "big" is not a whole number');
  await assertSound(page);
  for (const [attributes, cause] of [
    [{ size: "40" }, /size/],
    [{ game: "chess" }, /game: .*chess.*gomoku.*hex`$/],
    [{ level: "godlike" }, /level: .*beginner/],
    [{ game: "hex", rule: "renju" }, /rule/],
    [{ colour: "<b>green</b>" }, /colour: .*<b>green<\/b>/],
    [{ character: "nobody" }, /character: .*nobody/],
    [{ character: "missing.toml" }, /character: .*missing\.toml.*404/],
    [{ character: "index.html" }, /character: /],
    [{ language: "not a tag" }, /language: /],
  ]) {
    await setAttributes(page, attributes);
    assert.match(await call(page, "ready"), cause);
    await shows(page, "[role=alert]", cause);
  }
  assert.equal(await page.evaluate(() => heard.filter(({ name }) => name === "error").length), 10);

  const wanted = { rule: "Renju ", size: "１３", color: "white", level: "beginner", name: "" };
  await setAttributes(page, { ...wanted, character: "gen" });
  const { settings, moves } = await call(page, "ready");
  const { rule, size, colour, character } = settings;
  assert.deepEqual([rule, size, colour, character, moves.length], ["renju", 13, "white", "gen", 1]);
  await page.locator("[role=alert]").waitFor({ state: "hidden" });

  await setAttributes(page, { opening: "swap2", colour: "white", level: "beginner" });
  await button(page, "Take Black").waitFor();
  assert.equal((await call(page, "choose", "white")).moves.length, 3);
  await shows(page, "#status", "Your turn");

  await setAttributes(page, { opponent: "person", moves: "h8 a1 i8 a2 j8 a3 k8 a4" });
  assert.equal((await call(page, "play", "l8")).result.cause, "five");
  await shows(page, "#status", "Black wins");
  await page.locator("#character").waitFor({ state: "hidden" });
});

test("the keyboard plays, and a screen reader is told", async (t) => {
  const page = await open(t, `<kifune-game level="beginner" size="9"></kifune-game>`);
  await call(page, "ready");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await page.locator("#announcer[aria-live=off]").waitFor({ state: "attached" });
  await cell(page, "e5").focus();
  for (const key of ["ArrowUp", "Enter"]) await page.keyboard.press(key);
  await stones(page, 2);
  await page.getByRole("gridcell", { name: "e6, Black, Move 1" }).waitFor();
  await shows(page, "#announcer[aria-live=polite] p", /^White [a-i]\d: /);
  await shows(page, "#keys", "Enter plays");
  await call(page, "ready");
  await page.keyboard.press("m");
  await shows(page, ".mark", "2");
  await page.keyboard.press("u");
  await stones(page, 0);
  await button(page, "Resign").press("Enter");
  await page.locator("#play-on:focus").press("Escape");
  await page.locator("[data-point=e6]:focus").waitFor();
  await assertSound(page);
});

test("several share a page, each in its language, and one that is removed ends its workers", async (t) => {
  const page = await open(
    t,
    `<kifune-game game="hex" size="7" level="beginner" colour="blue" language="ko"></kifune-game>
     <div lang="ja-JP"><kifune-game level="beginner"></kifune-game></div>`,
  );
  const [hex, gomoku] = [page.locator("main > kifune-game"), page.locator("div > kifune-game")];
  const { id } = await call(page, "ready");
  await gomoku.evaluate((other) => other.play("h8"));
  await shows(hex, "#status", /[가-힣]/);
  await shows(gomoku, "#status", /[ぁ-ん]/);
  await assertSound(page);
  await hex.evaluate((moved) => {
    moved.setAttribute("language", "en");
    moved.parentElement.append(moved);
  });
  await button(hex, "Swap").click();
  await shows(hex, "#announcer p", "takes over the first stone");
  assert.equal((await call(page, "ready")).id, id);
  await shows(gomoku, "#status", /[ぁ-ん]/);

  const workers = page.workers();
  assert.ok(workers.length >= 2);
  const end = (worker) => worker.waitForEvent("close");
  const ended = workers.map(end);
  const pending = await page.evaluate(() => {
    const hint = element.hint().catch((error) => error.message);
    element.remove();
    return hint;
  });
  assert.match(pending, /removed from the page/);
  await Promise.any(ended);
  assert.equal((await gomoku.evaluate((other) => other.takeBack())).moves.length, 0);
  await gomoku.evaluate((other) => other.remove());
  while (page.workers().length > 0) await end(page.workers()[0]);
  await page.evaluate(() => document.body.append(element));
  assert.notEqual((await call(page, "ready")).id, id);
});
