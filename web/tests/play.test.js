// Whole games, and everything that a player can do in one.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  browser,
  button,
  cell,
  marked,
  openGame,
  PHONE,
  playOut,
  serverTest,
  shows,
  untilPersonActs,
  withPage,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

/**
 * @param {Page} page
 * @param {string} selector
 */
async function tabTo(page, selector, key = "Tab") {
  for (let presses = 0; presses < 40; presses += 1) {
    if (await page.evaluate((wanted) => document.activeElement?.matches(wanted), selector)) return;
    await page.keyboard.press(key);
  }
  assert.fail(`Tab never reaches ${selector}`);
}

test("a whole game by mouse, then a rematch and a replay from the list", () =>
  withPage(browser, {}, async (page, service) => {
    await page.goto(service.url);
    await untilPersonActs(page);
    const firstAddress = page.url();
    await button(page, "New game").click();
    for (const option of ["Beginner", "Renju"]) {
      await page.locator("#setup").getByLabel(option).check();
    }
    await page.locator("#setup").getByLabel("Board size").selectOption("11");
    await button(page, "Play").click();
    await page.waitForURL((url) => url.href !== firstAddress);
    const game = await playOut(page, service, { nodes: 5_000 }, (point) =>
      cell(page, point).click(),
    );

    const { level, rule, size } = game.settings;
    assert.deepEqual([level, rule, size], ["beginner", "renju", 11]);
    assert.deepEqual(await marked(page, ".ring.won"), game.result?.line);
    assert.deepEqual(await marked(page, ".last"), [game.moves.at(-1)?.point]);
    const lastWords = game.remarks[game.remarks.length - 1];
    await shows(page, "#bubble", lastWords.text);
    assert.equal(await page.locator("#figure").getAttribute("data-pose"), lastWords.pose);

    await button(page, "Rematch").click();
    await page.locator("#near-player .dot.white").waitFor();
    await untilPersonActs(page);
    assert.equal((await marked(page, ".stone")).length, 1);

    await page.getByRole("link", { name: "Games" }).click();
    await page.locator(`a[href$="${game.id}"]`).click();
    await button(page, "Go to the start").click();
    await shows(page, "#bubble", game.remarks[0].text);
    await button(page, "Next move").click();
    assert.deepEqual(await marked(page, ".stone"), [game.moves[0].point]);
  }));

test("a whole game by keyboard, with every move announced", () =>
  withPage(browser, {}, async (page, service) => {
    await page.goto(service.url);
    await untilPersonActs(page);
    const firstAddress = page.url();
    // Past the end of the page or of a dialog, Firefox tabs into its own controls.
    await tabTo(page, "#new-game", "Shift+Tab");
    await page.keyboard.press("Enter");
    await tabTo(page, "[name=colour]", "Shift+Tab");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Enter");
    await page.waitForURL((url) => url.href !== firstAddress);

    const game = await playOut(page, service, { nodes: 5_000 }, async (point) => {
      const last = (await marked(page, ".last"))[0];
      await shows(page, "#announcer p", `Black ${last}: `);
      const right = Array(point.charCodeAt(0) - 97).fill("ArrowRight");
      const up = Array(Number(point.slice(1)) - 1).fill("ArrowUp");
      for (const key of ["Home", "PageDown", ...right, ...up]) await page.keyboard.press(key);
      assert.equal(await page.locator(":focus").getAttribute("aria-label"), `${point}, empty`);
      await page.keyboard.press("Enter");
    });
    assert.equal(game.settings.colour, "white");
    await shows(page, "#announcer p", "(Five in a row)");
    await page.keyboard.press("[");
    assert.equal((await marked(page, ".stone")).length, game.moves.length - 1);
    await tabTo(page, "#rematch");
    await page.keyboard.press("Enter");
    await page.locator("#near-player .dot.black").waitFor();
  }));

test("two people see forbidden points and numbers, get a hint, take back and resign", () =>
  withPage(browser, {}, async (page, service) => {
    const opening = ["g8", "a1", "i8", "a2", "h7", "a3", "h9", "a4"];
    await openGame(page, service, { opponent: "person", rule: "renju" }, opening);
    assert.ok(await page.locator("#character").isHidden());
    assert.deepEqual(await marked(page, ".forbidden"), ["h8"]);
    await cell(page, "h8").click();
    await shows(page, "#detail", "Forbidden: double three");

    await page.keyboard.press("h");
    await shows(page, "#detail", "Try a5: blocks five");
    assert.deepEqual(
      [await marked(page, ".hint"), await marked(page, ".ring")],
      [["a5"], ["a1", "a2", "a3", "a4"]],
    );
    await page.keyboard.press("m");
    assert.equal(await page.locator(".mark[data-at=h7]").textContent(), "5");

    await page.getByLabel("Type a move").fill("Ａ５");
    await page.keyboard.press("Enter");
    await shows(page, "#status", "White to move");
    await button(page, "Take back").click();
    await shows(page, "#status", "Black to move");
    assert.deepEqual(await marked(page, ".stone"), opening);

    await page.locator("#resign").click();
    await shows(page, "#resignation", "Black: resign this game?");
    await page.getByRole("dialog").getByRole("button", { name: "Resign" }).click();
    await shows(page, "#status", "White wins");
    await button(page, "Go to the start").click();
    await cell(page, "b2").click();
    assert.deepEqual(await marked(page, ".stone"), opening);
  }));

test("a held key only steps, and a move typed while looking back is played", () =>
  withPage(browser, {}, async (page, service) => {
    await openGame(page, service, { opponent: "person" }, ["h8", "h9", "i9", "g7"]);
    await page.keyboard.down("u");
    await shows(page, "#status", "White to move");
    for (const key of ["u", "[", "["]) await page.keyboard.down(key);
    assert.deepEqual(await marked(page, ".stone"), ["h8"]);
    await page.getByLabel("Type a move").fill("a1");
    await page.keyboard.press("Enter");
    await shows(page, "#status", "Black to move");
    assert.deepEqual(await marked(page, ".stone"), ["h8", "h9", "i9", "a1"]);
  }));

test("swap2 from both seats", () =>
  withPage(browser, {}, async (page, service) => {
    await openGame(page, service, { opening: "swap2", colour: "white", size: 9, seed: 1 });
    await button(page, "Take Black").click();
    await page.locator("#near-player .dot.black").waitFor();
    await untilPersonActs(page);
    assert.equal((await marked(page, ".stone")).length, 4);
    assert.equal(await page.locator("#detail").textContent(), "You took Black. You play Black.");

    await openGame(page, service, { opening: "swap2", size: 9, seed: 1 });
    for (const [point, colour] of [
      ["e5", "black"],
      ["a1", "white"],
      ["e6", "black"],
    ]) {
      await shows(page, "#status", `place a ${colour} stone`);
      await cell(page, point).click();
    }
    await shows(page, "#status", /Your turn|Choose your colour/);
    /** @type {Record<string, string>} */
    const news = {
      black: "Kon took Black. You play White.",
      white: "Kon took White. You play Black.",
      add_two: "Kon chose to add two stones.",
    };
    const { choices } = await service.gameOn(page);
    assert.deepEqual(
      [await page.locator("#detail").textContent()],
      choices.map((c) => news[c]),
    );
  }));

test("swap2 between two people says who chose what", () =>
  withPage(browser, {}, async (page, service) => {
    const settings = { opponent: "person", opening: "swap2", opponent_name: "B" };
    await openGame(page, service, settings, ["h8", "h9", "j10"]);
    await button(page, "Add two").click();
    await shows(page, "#detail", "B chose to add two stones.");
    await cell(page, "c3").click();
    await shows(page, "#status", "place a black stone");
    await cell(page, "d4").click();
    await button(page, "Take White").click();
    await shows(page, "#detail", "The first player took White.");
    await cell(page, "a1").click();
    await shows(page, "#detail", "White a1");
    assert.deepEqual(await page.locator("#moves .chosen").allTextContents(), [
      "B chose to add two stones.",
      "The first player took White.",
    ]);
  }));

test("on a phone a first tap aims and a second plays", () =>
  withPage(browser, PHONE, async (page, service) => {
    await openGame(page, service, { opponent: "person" });
    await cell(page, "g7").tap();
    await cell(page, "h8").tap();
    assert.deepEqual([await marked(page, ".ghost"), await marked(page, ".stone")], [["h8"], []]);
    await cell(page, "h8").tap();
    await shows(page, "#status", "White to move");
    assert.deepEqual(await marked(page, ".stone"), ["h8"]);
  }));

test("a flag that falls ends the game on the page", () =>
  withPage(browser, {}, async (page, service) => {
    await openGame(page, service, { opponent: "person", clock: { initial_ms: 500 } });
    await cell(page, "h8").click();
    await shows(page, "#detail", "On time");
    assert.equal(await page.locator("#far-player .clock").textContent(), "0:00.0");
  }));

serverTest("a reload, a new visit and a killed server all resume the game", () =>
  withPage(browser, { allowed: /net::ERR_CONNECTION/ }, async (page, service) => {
    await page.goto(service.url);
    // The first request for a reply is held, so that the reload comes in the engine's turn.
    await page.route("**/reply", () => {}, { times: 1 });
    const held = page.waitForRequest("**/reply");
    await cell(page, "h8").click();
    await held;
    await shows(page, "#status", "is thinking");
    await page.reload();
    await untilPersonActs(page);
    const stones = await marked(page, ".stone");
    assert.equal(stones.length, 2);
    await page.goto(service.url);
    await untilPersonActs(page);
    assert.deepEqual(await marked(page, ".stone"), stones);

    await service.kill();
    await cell(page, "a1").click();
    await shows(page, "#alert", "Connection lost");
    await service.start();
    await untilPersonActs(page);
    const resumed = await marked(page, ".stone");
    assert.deepEqual([resumed.slice(0, 3), resumed.length], [[...stones, "a1"], 4]);
    assert.ok(await page.locator("#alert").isHidden());
  }),
);

serverTest("a move or a rematch whose acknowledgement is lost happens once", () =>
  withPage(browser, { allowed: /net::ERR_FAILED|409/ }, async (page, service) => {
    await openGame(page, service, { opponent: "person" });
    await page.route("**/moves", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await cell(page, "h8").click();
    await shows(page, "#status", "White to move");
    const { id, revision } = await service.gameOn(page);
    assert.equal(revision, 1);

    await page.locator("#resign").click();
    await page.locator("#resignation .primary").click();
    await page.route("**/rematch", (route) => route.fetch().then(() => route.abort()), {
      times: 1,
    });
    await button(page, "Rematch").click();
    await shows(page, "#status", "Black to move");
    assert.equal((await service.gameOn(page)).id, (await service.call(`games/${id}`)).rematch);
  }),
);

serverTest("a fault in the service is retried three times, but not when starting a game", () =>
  withPage(browser, { allowed: /500/ }, async (page, service) => {
    /** @type {(path: string, times: number, message: string) => Promise<unknown>} */
    const fail = (path, times, message) =>
      page.route(
        `**/${path}`,
        (route) => route.fulfill({ status: 500, json: { error: "internal", message } }),
        { times },
      );
    await openGame(page, service, { opponent: "person" });
    await fail("moves", 3, "passing");
    await cell(page, "h8").click();
    await shows(page, "#status", "White to move");
    await fail("moves", 4, "lasting");
    await cell(page, "h9").click();
    await shows(page, "#alert", "lasting");
    await fail("games", 1, "no new game");
    await button(page, "New game").click();
    await button(page, "Play").click();
    await shows(page, "#alert", "no new game");
  }),
);
