// The analysis board: files, the tree, the engine's answers, and review.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { appears, CARELESS, isAt, openBoard, STILL, studyPath } from "./analysis-harness.js";
import {
  assertSound,
  browser,
  button,
  cell,
  DESKTOP,
  marked,
  openGame,
  PHONE,
  shows,
  withPage,
} from "./harness.js";

const CARELESS_SGF =
  "(;SZ[15]PB[Ann]PW[Bo];B[hh]C[<b>中央</b>];W[hg];B[ih];W[ig];B[jh];W[ao];B[aa];W[kh])";

test("a file is imported, analysed, given a variation, reviewed, exported and read back", () =>
  withPage(browser, STILL, async (page, service) => {
    await openBoard(page, service, "rule=renju");
    await button(page, "Open").click();
    const buffer = Buffer.from(CARELESS_SGF);
    await page.locator("#file").setInputFiles({ name: "club.sgf", mimeType: "text/plain", buffer });
    await isAt(page, "k8");
    assert.deepEqual(await marked(page, ".stone"), CARELESS.split(" "));
    await shows(page, "#details", "Ann – Bo");
    await shows(page, "#remark", "Ugetsu");

    await page.locator("#tree button", { hasText: "j8" }).click();
    await isAt(page, "j8");
    await page.locator("#analysis-board .candidate").nth(2).waitFor();
    assert.match((await marked(page, ".candidate.best"))[0] ?? "", /^[gk]8$/);

    await cell(page, "g8").click();
    await cell(page, "j9").click();
    await isAt(page, "j9");
    await page.locator("#comment").fill("막기 ] ok");
    await page.locator("#tools [value=label]").check();
    await cell(page, "k10").click();
    await appears(page, "#analysis-board .label");
    await page.locator("#tree .other", { hasText: "a1" }).click();
    await isAt(page, "a1");

    await button(page, "Review").click();
    await page.locator("#verdicts progress").waitFor();
    await page.locator(".chips button", { hasText: "7. a15" }).click();
    await shows(page, "#finding", /Missed win Black could have won by continuous fours/);
    await button(page, "Save as notes").click();

    await button(page, "Export").click();
    await page.getByLabel("Format").selectOption("psq");
    await shows(page, "#losses", "Variations left out");
    await page.getByLabel("Format").selectOption("sgf");
    await shows(page, "#losses", "holds everything");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.locator("#download").click(),
    ]);
    assert.equal(download.suggestedFilename(), "club.sgf");
    const exported = readFileSync(await download.path(), "utf8");
    await button(page, "Close").last().click();

    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "copy.sgf"));
      return transfer;
    }, exported);
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await page.waitForFunction(() => document.title.startsWith("copy"));
    /** @param {string} move */
    const commentAt = async (move) => {
      // The review's variations depend on the clock, and may name the same point.
      await page.locator("#tree button:not(.other)", { hasText: RegExp(`\\d${move}\\b`) }).click();
      await isAt(page, move);
      return page.locator("#comment").inputValue();
    };
    assert.equal(await commentAt("h8"), "<b>中央</b>");
    assert.match(await commentAt("a15"), /^Missed win: Black could have won/);
    await page.locator("#tree li").nth(6).locator(".other", { hasText: "g8" }).click();
    await isAt(page, "g8");
    assert.equal(await commentAt("j9"), "막기 ] ok");
    assert.deepEqual(await marked(page, ".label"), ["k10"]);
  }));

test("a finished game is reviewed, and its missed win is retried as a puzzle", () =>
  withPage(browser, STILL, async (page, service) => {
    await openGame(page, service, { opponent: "person" }, CARELESS.split(" "));
    await page.locator("#resign").click();
    await page.locator("#resignation .primary").click();
    await button(page, "Review").click();
    await page.locator(".chips button", { hasText: "7. a15" }).click();
    await button(page, "Retry as a puzzle").click();
    await shows(page, "#answer", "Black to play and win");
    await cell(page, "o1").click();
    await shows(page, "#answer", "Try again");
    await cell(page, "g8").click();
    await shows(page, "#answer", "Keep going");
    await cell(page, (await marked(page, ".stone")).includes("k8") ? "f8" : "k8").click();
    await shows(page, "#answer", "Solved!");
    await button(page, "Keep as a variation").click();
    await shows(page, "#tree .other", "a15");
    await shows(page, "#turn", "Black wins");
  }));

test("the keyboard asks each question, and a proof answers any defence", () =>
  withPage(browser, STILL, async (page, service) => {
    await openBoard(page, service, "rule=renju&moves=h8h9i8i9j8");
    await page.keyboard.press("d");
    await shows(page, "#answer", /These .*: .*g8/);
    await cell(page, "o1").hover();
    await page.keyboard.press("w");
    await shows(page, "#answer", /Why not o1\?.*L4/);
    await page.keyboard.press("Escape");
    await cell(page, "g8").hover();
    await page.keyboard.press("x");
    await appears(page, "#analysis-board .excluded");
    await appears(page, "#analysis-board .candidate.best[data-at=k8]");
    assert.ok(!(await marked(page, ".candidate")).includes("g8"));
    await page.keyboard.press("p");
    await appears(page, "#analysis-board .heat");

    await page.keyboard.press("ArrowLeft");
    await isAt(page, "i9");
    await button(page, "Fifth moves").click();
    await page.locator("#answer .line").nth(2).waitFor();
    await button(page, "Balance").click();
    await shows(page, "#answer", "most even");

    await page.keyboard.press("ArrowRight");
    await cell(page, "o1").click();
    await isAt(page, "o1");
    await page.keyboard.press("f");
    await shows(page, "#answer", "Black wins by continuous fours");
    await button(page, "Play against the solver").click();
    await shows(page, "#answer", "Try any defence");
    await cell(page, "c3").click();
    await shows(page, "#turn", "Black wins");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Delete");
    await isAt(page, "j8");
    await page.keyboard.press("Control+z");
    await isAt(page, "o1");
  }));

test("a set-up outlasts a reload and travels as a link, and a bad file is refused", () =>
  withPage(browser, { ...STILL, allowed: /422/ }, async (page, service) => {
    await openBoard(page, service, "rule=renju");
    await page.getByLabel("Set up black stones").check();
    for (const point of ["h8", "i8", "j9", "j10"]) await cell(page, point).click();
    await appears(page, "#analysis-board .forbidden[data-at=j8]");
    await button(page, "Switch turn").click();
    await shows(page, "#turn", "White to move");
    await page.reload();
    await button(page, "Share").click();
    await page.locator("#sharer").waitFor();
    const link = await page.getByLabel("Link to this position").inputValue();
    assert.ok(link.endsWith("#/board?rule=renju&size=15&black=h8i8j9j10&to_move=white"), link);
    await page.keyboard.press("Escape");

    /** @param {string} text */
    const paste = async (text) => {
      await button(page, "Open").click();
      await page.locator("#pasted").fill(text);
      await page.locator("#opener .primary").click();
    };
    await paste("H8 I9 j10");
    await shows(page, "#remark", "Chosei");
    await paste(link);
    await shows(page, "#turn", "White to move");
    await appears(page, "#analysis-board .stone[data-at=j9]");
    await paste("(;SZ[15];B[hh");
    await shows(page, "#refusal", /Cannot open.*line 1/);
    await page.keyboard.press("Escape");
    await button(page, "Open").click();
    await page.locator("#studies li").nth(1).waitFor();
    await page.locator("#studies button").first().dblclick();
    await page.locator("#studies li").nth(1).waitFor({ state: "detached" });
  }));

test("Hex shows its connections, and is solved, questioned and reviewed", () =>
  withPage(browser, STILL, async (page, service) => {
    await openBoard(page, service, "game=hex&size=5&opening=free&moves=c2");
    await appears(page, "#analysis-board .link");
    await appears(page, "#analysis-board .must-play");
    assert.ok((await marked(page, ".captured.black")).includes("c1"));
    await cell(page, "a1").click();
    await isAt(page, "a1");
    await appears(page, "#analysis-board .candidate");
    await button(page, "Solve").click();
    await shows(page, "#answer", "Red wins by force");
    await button(page, "Play against the solver").click();
    await shows(page, "#answer", "You are Blue");
    await cell(page, "e5").click();
    await page.locator("#analysis-board .stone").nth(4).waitFor();
    await page.keyboard.press("Escape");

    await openBoard(page, service, "game=hex&size=4&opening=free&moves=a1+c2&review=0");
    await page.locator(".chips button", { hasText: "turning point" }).click();
    await shows(page, "#finding", "Red could have won by force");
    await page.keyboard.press("Home");
    await shows(page, "#tree [aria-current]", "Start");
    await cell(page, "d4").click({ button: "right" });
    await shows(page, "#answer", /Why not d4\?.*d4 loses by force.*Better is/);
  }));

test("a Hex rectangle is set up, swapped, and analysed without an excluded cell", () =>
  withPage(browser, STILL, async (page, service) => {
    await openBoard(page, service, "game=hex&size=6");
    await button(page, "New").click();
    await page.getByLabel("Rows").selectOption("5");
    await page.locator("#board-setup .primary").click();
    await cell(page, "f6").waitFor({ state: "detached" });
    await cell(page, "f5").click();
    await isAt(page, "f5");
    await page.locator("#analysis-swap").click();
    await page.locator("#analysis-swap").waitFor({ state: "hidden" });
    await page.locator("#play-from-here").waitFor({ state: "hidden" });

    await openBoard(page, service, "game=hex&size=3&rows=2&opening=free&moves=c1+a1");
    await appears(page, "#analysis-board .candidate[data-at=c2]");
    await cell(page, "c2").hover();
    await page.keyboard.press("x");
    await appears(page, "#analysis-board .excluded");
    await page.locator("#analysis-board .candidate[data-at=c2]").waitFor({ state: "detached" });
    await appears(page, "#analysis-board .candidate.best");
  }));

test("a comment outlasts a change in another tab, and the closing of its own", () =>
  withPage(browser, { ...STILL, allowed: /409/ }, async (page, service) => {
    await openBoard(page, service, "moves=h8");
    const path = studyPath(page);
    const edits = [{ type: "comment", node: 1, text: "theirs" }];
    await service.call(`${path}/edits`, { revision: 0, edits });
    await page.locator("#comment").fill("ours");
    await cell(page, "h9").click();
    await isAt(page, "h9");
    /** @param {number} node */
    const stored = async (node) => {
      /** @type {{comment: string}} */
      const study = await service.call(`${path}?node=${node}`);
      return study.comment;
    };
    assert.equal(await stored(1), "theirs\nours");

    const warning = page.waitForEvent("dialog");
    await page.locator("#comment").fill("last words");
    await page.close({ runBeforeUnload: true });
    await (await warning).dismiss();
    await appears(page, "#tree [aria-current] .noted");
    assert.equal(await stored(2), "last words");
  }));

test("a review does not outlive the moves that it judges", () =>
  withPage(browser, STILL, async (page, service) => {
    await page.goto(`${service.url}#/board?moves=${CARELESS.replaceAll(" ", "")}&review=5`);
    await appears(page, ".chips button");
    await page.locator("#tree button", { hasText: "i9" }).click();
    await isAt(page, "i9");
    // The page must see for itself that the judged moves went with an unjudged one before them.
    await page.route(/\/review\?/, () => {});
    await button(page, "Delete from here").click();
    await isAt(page, "i8");
    await page.locator("#verdicts").waitFor({ state: "hidden" });
    await page.unroute(/\/review\?/);

    await cell(page, "j8").click();
    await isAt(page, "j8");
    await page.locator("#seconds").selectOption("60");
    await button(page, "Review").click();
    await page.locator("#verdicts progress").waitFor();
    await button(page, "Undo").click();
    await isAt(page, "i8");
    await page.locator("#verdicts").waitFor({ state: "hidden" });
  }));

test("a Hex win says when it leaves the swap aside, and an export when it leaves a game out", () =>
  withPage(browser, STILL, async (page, service) => {
    await openBoard(page, service, "game=hex&size=3");
    await button(page, "Export").click();
    await page.getByLabel("Format").selectOption("moves");
    await shows(page, "#losses", "Games without a move left out: 1");
    await page.keyboard.press("Escape");
    await cell(page, "b2").click();
    await isAt(page, "b2");
    await button(page, "Solve").click();
    await shows(page, "#answer", "Red wins by force. This leaves the swap aside.");
    await cell(page, "a1").click();
    await isAt(page, "a1");
    await button(page, "Solve").click();
    await shows(page, "#answer p", /Red wins by force\.$/);
  }));

for (const [locale, script, device, colorScheme] of /** @type {const} */ ([
  ["en", /could have won/, DESKTOP, "dark"],
  ["ko", /이길 수 있었/, PHONE, "light"],
  ["ja", /勝てました/, { ...PHONE, viewport: { width: 320, height: 640 } }, "dark"],
])) {
  test(`the board is sound in ${locale}, ${colorScheme}, ${device.viewport.width} px wide`, () =>
    withPage(browser, { ...device, ...STILL, locale, colorScheme }, async (page, service) => {
      await page.goto(`${service.url}#/board?moves=${CARELESS.replaceAll(" ", "")}&review=5`);
      await page.locator(".chips button", { hasText: "7. a15" }).click();
      await shows(page, "#finding", script);
      await appears(page, "#lines .line");
      await assertSound(page);
    }));
}
