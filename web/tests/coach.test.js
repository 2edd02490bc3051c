// The coach: puzzles of each kind, a player's own mistakes, a teaching game and the first steps.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { COURSES } from "../src/coach/steps.js";
import { appears, CARELESS, STILL, turnEngineOff } from "./analysis-harness.js";
import {
  assertSound,
  browser,
  button,
  cell,
  openGame,
  PHONE,
  serverTest,
  shows,
  untilPersonActs,
  withPage,
} from "./harness.js";

/** @import { Page } from "playwright-core" */
/** @import { PuzzlesView } from "../src/schema.js" */
/** @import { Service } from "./harness.js" */
/** @typedef {{id: string, line: string[], solutions: string[], refutations: string[]}} Puzzle */

const SETS = new URL("../../crates/puzzles/sets/", import.meta.url);
/** @type {Puzzle[]} */
const SHIPPED = readdirSync(SETS)
  .filter((name) => name.endsWith(".json.gz"))
  .flatMap((name) => JSON.parse(String(gunzipSync(readFileSync(new URL(name, SETS))))).puzzles);

/**
 * Sets a rated puzzle by a fixed seed, and opens it.
 * @param {Page} page
 * @param {Service} service
 * @param {string} track
 * @param {string} kind
 */
async function openPuzzle(page, service, track, kind) {
  const path = `puzzles/${track}/rated`;
  const { revision } = await service.call(path);
  /** @type {PuzzlesView} */
  const { attempt } = await service.call(`${path}/next`, { revision, kind, seed: 0 });
  await page.goto(`${service.url}#/puzzles?track=${track}&at=${revision}`);
  await page.locator("#puzzles[data-verdict=''][aria-busy=false]").waitFor();
  const puzzle = SHIPPED.find(({ id }) => id === attempt?.id);
  assert.ok(puzzle);
  return puzzle;
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string} point
 */
const drawn = (page, selector, point) => appears(page, `${selector}[data-at=${point}]`);

/**
 * Plays the main line until the page calls it solved.
 * @param {Page} page
 * @param {Puzzle} puzzle
 */
async function solve(page, { line }) {
  for (let index = 0; ; index += 2) {
    await cell(page, line[index]).click();
    await drawn(page, "#puzzles .badge.right", line[index]);
    if ((await page.locator("#puzzles").getAttribute("data-verdict")) === "solved") return;
  }
}

/**
 * On a phone the first tap aims, and the second plays.
 * @param {Page} page
 * @param {string} point
 */
async function tap(page, point) {
  await cell(page, point).tap();
  await drawn(page, ".ghost", point);
  await cell(page, point).tap();
}

test("each kind of puzzle is failed and solved, and the progress outlives a kill", () =>
  withPage(browser, STILL, async (page, service) => {
    const kinds = { vcf: "gomoku", vct: "renju", defend: "renju", connect: "hex" };
    for (const [kind, track] of Object.entries(kinds)) {
      const failed = await openPuzzle(page, service, track, kind);
      const [wrong, reply] = failed.refutations[0].match(/[a-z]\d+/g) ?? [];
      assert.ok(wrong);
      await cell(page, wrong).click();
      await drawn(page, "#puzzles .badge.blunder", wrong);
      await drawn(page, "#puzzles .preview", reply);
      await shows(page, "#puzzle-detail", reply);
      await shows(page, "[data-figure=rating] .down", /^−\d+$/);
      await button(page, "Try again").click();
      await button(page, "Solution").click();
      await drawn(page, "[data-verdict=shown] .preview", failed.line[0]);

      await solve(page, await openPuzzle(page, service, track, kind));
      await shows(page, "[data-figure=rating] .up", /^\+\d+$/);
      await shows(page, "[data-figure=streak] b", /^1$/);
    }
    await assertSound(page);

    const [missed, ...others] = (await openPuzzle(page, service, "renju", "forbidden")).solutions;
    const corner = page.locator("#puzzles [aria-label$=', empty']").first();
    for (const point of others) await cell(page, point).click();
    await corner.click();
    await button(page, "Check").click();
    await drawn(page, "[data-verdict=wrong] .foul.missed", missed);
    await appears(page, "#puzzles .excluded");
    for (const point of (await openPuzzle(page, service, "renju", "forbidden")).solutions) {
      await cell(page, point).click();
    }
    await button(page, "Check").click();
    await shows(page, "#puzzle-status", "Solved!");
    await shows(page, "[data-figure=solved] dd", "3 / 6");
    await page.getByRole("img", { name: "Results: 6." }).waitFor();

    const before = await service.call("puzzles/renju/rated");
    await service.kill();
    await service.start();
    assert.deepEqual(await service.call("puzzles/renju/rated"), before);
  }));

test("a puzzle is played by keys, with hints, in Korean on a dark phone", () => {
  const looks = /** @type {const} */ ({ ...PHONE, ...STILL, locale: "ko", colorScheme: "dark" });
  return withPage(browser, looks, async (page, service) => {
    await turnEngineOff(page);
    const { line } = await openPuzzle(page, service, "gomoku", "defend");
    await shows(page, "#puzzles #bubble", /[가-힣]/);
    await page.keyboard.press("h");
    await drawn(page, "#puzzles .hint-area", line[0]);
    await assertSound(page);
    await page.keyboard.press("h");
    await drawn(page, "#puzzles .hint", line[0]);
    await cell(page, line[0]).press("Enter");
    await shows(page, "#announcer p", "레이팅은 그대로입니다");
    await page.keyboard.press("n");
    await shows(page, "#puzzle-hint:visible", "힌트");
    await page.keyboard.press("s");
    await shows(page, "#puzzle-facts", /레이팅 \d+/);
    await page.keyboard.press("a");
    await appears(page, "#analysis-board .stone");
  });
});

serverTest("a try that the solver cannot settle is said to cost nothing", () =>
  withPage(browser, STILL, async (page, service) => {
    const puzzle = await openPuzzle(page, service, "hex", "connect");
    // A shipped puzzle has every first move settled, so the service's answer is stood in for.
    /** @type {PuzzlesView} */
    const view = await service.call("puzzles/hex/rated");
    const feedback = { verdict: "unknown", point: puzzle.line[0], line: [] };
    const json = { ...view, attempt: { ...view.attempt, feedback } };
    await page.route("**/moves", (route) => route.fulfill({ json }), { times: 1 });
    await cell(page, puzzle.line[0]).click();
    await shows(page, "#puzzle-detail", /cannot tell in time .* at no cost/);
    await solve(page, puzzle);
  }),
);

test("a review's missed win becomes a puzzle, and comes back on a later day", () =>
  withPage(browser, { ...STILL, timezoneId: "Asia/Seoul" }, async (page, service) => {
    await turnEngineOff(page);
    await page.clock.setFixedTime("2027-03-01T23:00+09:00");
    const moves = CARELESS.replaceAll(" ", "");
    await page.goto(`${service.url}#/board?moves=${moves}&review=6&player=black`);
    await page.getByRole("link", { name: "Practise now" }).click();
    await shows(page, "#puzzle-status", "Black: win by fours");
    await cell(page, "a15").click();
    await shows(page, "#puzzle-status", "That’s not it");
    await button(page, "Solution").click();
    await shows(page, "#puzzle-detail", "It comes back on March 2.");
    await button(page, "Next puzzle").click();
    await shows(page, "#puzzle-status", "All done for today");

    // In UTC it is still the first of March.
    await page.clock.setFixedTime("2027-03-02T07:00+09:00");
    await page.reload();
    await shows(page, "[data-due=mistakes]", "1");
    await cell(page, "k8").click();
    await shows(page, "#puzzle-status", "Solved!");
    await shows(page, "#puzzle-detail", /comes back on March [3-9]\./);
  }));

test("with one worker, the live search makes way for a mistake's puzzle", () =>
  withPage(browser, { ...STILL, flags: ["--workers", "1"] }, async (page, service) => {
    await page.addInitScript(() => {
      Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 });
    });
    await page.goto(`${service.url}#/board?moves=${CARELESS.replaceAll(" ", "")}&review=6`);
    await appears(page, "#own-mistakes button");
    await appears(page, "#lines .line");
    await page.locator("#own-mistakes button").click();
    // Left alone, the live search would go on for a minute.
    await page.getByRole("link", { name: "Practise now" }).click({ timeout: 30_000 });
    await shows(page, "#puzzle-status", "Black: win by fours");
  }));

test("an imported set's flawed problem is named and left out", () =>
  withPage(browser, { ...STILL, locale: "ja" }, async (page, service) => {
    const stones = "AB[hh][ih][jh]AW[hg][ig][aa]PL[B]";
    const problems = `(;GM[4]RU[Renju]${stones};B[kh])(;GM[4]GN[<i>two</i>]${stones};B[ao])`;
    await page.goto(`${service.url}#/puzzles?set=imported`);
    await shows(page, "#puzzle-status", "まだありません");
    const file = { name: "set.sgf", mimeType: "text/plain", buffer: Buffer.from(problems) };
    await page.locator("#problems").setInputFiles(file);
    await shows(page, "#importer p", "追加1問、登録済み0問、除外1問。");
    await shows(page, "#importer li", "2 (<i>two</i>) ファイルの解答が間違っています。");
    await assertSound(page);
    await page.locator("#importer button").click();
    await shows(page, "#puzzle-facts", "連珠");
    await page.locator("#puzzle-remove").click();
    await shows(page, "#puzzle-status", "まだありません");
  }));

test("a teaching game is played to its end at 375 px, and a third loss suggests a lower level", () =>
  withPage(browser, { ...PHONE, ...STILL }, async (page, service) => {
    const settings = { size: 9, level: "casual", seed: 1 };
    // No five can come of these, and no engine has cause to take them.
    const idle = "a1 i9 a9 i1 a3 i7 c9 g1 a7 i3 c1 g9 a5 i5 e1 e9".split(" ");
    /** @param {import("../src/types.js").Game} game */
    const idleMove = ({ moves }) => idle.find((own) => moves.every(({ point }) => point !== own));
    for (let losses = 0; losses < 2; losses += 1) {
      let game = await service.call("games", settings);
      while (game.turn) {
        const [path, { revision }] = [`games/${game.id}`, game];
        game = await (game.turn.engine
          ? service.call(`${path}/reply`, { revision })
          : service.call(`${path}/moves`, { revision, point: idleMove(game) }));
      }
    }
    await page.goto(service.url);
    await untilPersonActs(page);
    await page.locator("#new-game").tap();
    await page.locator("#teaching-option input").check();
    await page.locator("#setup .primary").tap();
    await appears(page, "#teaching[aria-pressed=true]");
    await page.goto("about:blank");
    await openGame(page, service, settings);

    let stops = 0;
    for (let game = await service.gameOn(page); game.turn; game = await service.gameOn(page)) {
      const point = idleMove(game) ?? "";
      await untilPersonActs(page);
      await tap(page, point);
      const answered = `#board .stone:nth-child(${game.moves.length + 2})`;
      await appears(page, `#warning:visible, ${answered}`);
      if ((await service.gameOn(page)).moves.length > game.moves.length + 1) continue;
      stops += 1;
      await shows(page, "#warning-text", RegExp(`^${point} lets Kon win .* [a-i]\\d\\.$`));
      await appears(page, "#board .preview");
      if (stops === 1) {
        await assertSound(page);
        await button(page, "Take it back").tap();
        await page.locator(`#board .stone[data-at=${point}]`).waitFor({ state: "detached" });
      } else {
        await page.locator("#play-on").tap();
        await appears(page, answered);
      }
    }
    assert.ok(stops >= 2);
    await shows(page, "#status", "Kon wins");
    await shows(page, "#level-advice", "You have lost 3 of your last 3.");
    await assertSound(page);
    await button(page, "Try Novice").tap();
    await shows(page, "#far-player", "Novice");
  }));

test("the first steps are offered once, and each ends as its words say", () =>
  withPage(browser, STILL, async (page, service) => {
    await page.goto(service.url);
    await page.getByRole("link", { name: "New to gomoku?" }).click();
    await cell(page, "a1").and(page.locator("#tutorial *")).click();
    await drawn(page, "#tutorial .hint", "g5");
    await assertSound(page);
    const wins = ["five", "openFour", "fourThree", "trap", "connect", "cut", "bridge"];
    for (const [track, { steps }] of Object.entries(COURSES)) {
      await page.goto(`${service.url}#/learn/${track}`);
      for (const [index, { name, lines = ["e5"] }] of steps.entries()) {
        if (index > 0) await button(page, "Next").click();
        await shows(page, "#step-count", `Step ${index + 1} of ${steps.length}`);
        for (const [ply, point] of lines[0].split(" ").entries()) {
          if (ply % 2) await drawn(page, "#tutorial .stone", point);
          else await page.locator(`#tutorial .playable [data-point=${point}]`).click();
        }
        await appears(page, "#tutorial[data-state=done]");
        const winningLines = await page.locator("#tutorial .winning-line").count();
        assert.equal(winningLines, Number(wins.includes(name)), name);
      }
    }
    await page.getByRole("link", { name: "Play a game" }).click();
    await untilPersonActs(page);
    await page.locator("#offer").waitFor({ state: "hidden" });
  }));
