// Two tabs on one study, and typed text that the service refuses.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isAt, openBoard, STILL, studyPath, turnEngineOff } from "./analysis-harness.js";
import { assertSound, browser, button, cell, shows, withPage } from "./harness.js";

/** @import { Page } from "playwright-core" */
/** @import { Service } from "./harness.js" */

/**
 * Both tabs show the end of h8 h9. The second is the one whose errors are watched.
 * @param {(first: Page, second: Page, service: Service) => Promise<void>} visit
 */
const withTabs = (visit) =>
  withPage(browser, { ...STILL, allowed: /40[049]|422|ERR_FAILED/ }, async (second, service) => {
    await turnEngineOff(second);
    await openBoard(second, service, "moves=h8h9");
    const first = await second.context().newPage();
    await first.goto(second.url());
    await isAt(first, "h9");
    await visit(first, second, service);
  });

/**
 * Resolves with the study once the tab has stored an edit that holds `text`.
 * @param {Page} page
 * @param {string} text
 */
async function stores(page, text) {
  const response = await page.waitForResponse(
    (any) => any.ok() && Boolean(any.request().postData()?.includes(text)),
  );
  return response.json();
}

/**
 * Types where the caret is, and pauses until the comment is stored.
 * @param {Page} page
 * @param {string} text
 */
async function typeOn(page, text) {
  await page.locator("#comment").focus();
  const [study] = await Promise.all([stores(page, text), page.keyboard.insertText(text)]);
  return study;
}

test("both tabs go on typing after a merge, and neither erases the other", () =>
  withTabs(async (first, second) => {
    await typeOn(first, "from A");
    assert.equal((await typeOn(second, "from B")).comment, "from A\nfrom B");
    assert.equal((await typeOn(second, " again")).comment, "from A\nfrom B again");
    assert.equal((await typeOn(first, " too")).comment, "from A too\nfrom B again");
    assert.equal((await typeOn(first, "!")).comment, "from A too!\nfrom B again");
    assert.equal((await typeOn(second, "?")).comment, "from A too!\nfrom B again?");
    assert.equal(await second.locator("#comment").inputValue(), "from A too!\nfrom B again?");
  }));

test("keys pressed during a merge are kept, and a lost answer doubles nothing", () =>
  withTabs(async (first, second) => {
    await typeOn(first, "from A");
    let requests = 0;
    await second.route("**/edits", async (route) => {
      requests += 1;
      if (requests !== 2) return route.continue();
      // This is the merged comment. It is stored, but the tab does not hear so.
      await route.fetch();
      await second.keyboard.insertText(" meanwhile");
      await route.abort();
    });
    await second.locator("#comment").focus();
    const [study] = await Promise.all([
      stores(second, "meanwhile"),
      second.keyboard.insertText("from B"),
    ]);
    assert.equal(study.comment, "from A\nfrom B meanwhile");
  }));

test("a comment on a move that was undone or deleted elsewhere brings that move back", () =>
  withTabs(async (first, second, service) => {
    await cell(first, "a1").click();
    await isAt(first, "a1");
    await second.goto(first.url());
    await isAt(second, "a1");
    await button(first, "Undo").click();
    await isAt(first, "h9");
    await cell(first, "o15").click();
    await isAt(first, "o15");

    await typeOn(second, "about a1");
    await shows(second, "#notice", "It is back");
    const study = await typeOn(second, ", really");
    assert.deepEqual([study.scene.position.moves, study.comment], ["h8 h9 a1", "about a1, really"]);
    await first.reload();
    await isAt(first, "o15");
    assert.equal(await first.locator("#comment").inputValue(), "");

    const edits = [{ type: "remove", node: 1 }];
    await service.call(`${studyPath(second)}/edits`, { revision: study.revision, edits });
    const again = await typeOn(second, "!");
    assert.deepEqual(
      [again.scene.position.moves, again.comment],
      ["h8 h9 a1", "about a1, really!"],
    );
  }));

test("a title is stored after another tab's change, and refused text stays in view", () =>
  withTabs(async (first, second, service) => {
    await typeOn(first, "from A");
    await second.locator("#title").fill("Ours");
    const [study] = await Promise.all([stores(second, "Ours"), second.keyboard.press("Enter")]);
    assert.deepEqual([study.title, study.comment], ["Ours", "from A"]);

    await fetch(`${service.url}api/${studyPath(second)}`, { method: "DELETE" });
    await second.locator("#title").fill("Too late");
    await second.locator("#comment").fill("<b>last</b> words");
    await second.evaluate(() => {
      location.hash = "#/board?moves=a1";
    });
    await isAt(second, "a1");
    await shows(second, "#unsaved", /deleted elsewhere.*Too late.*<b>last<\/b> words/);
    await assertSound(second);
  }));

test("a link is followed though the old screen sets its address at that moment", () =>
  withTabs(async (_, page) => {
    await page.evaluate(() => {
      const old = location.hash;
      location.hash = "#/board?moves=a1";
      history.replaceState(null, "", old);
    });
    await isAt(page, "a1");
  }));

test("Undo says what it takes back, and asks first if another tab did it", () =>
  withTabs(async (first, second, service) => {
    await typeOn(first, "from A");
    await button(second, "Previous move").click();
    await isAt(second, "h8");
    await button(second, "Undo").click();
    await shows(second, "#notice", "a comment, was made in another tab");
    assert.equal((await service.call(studyPath(second))).revision, 1);
    await button(second, "Undo").click();
    await shows(second, "#notice", "Undone: a comment from another tab");
    await cell(second, "a1").click();
    await isAt(second, "a1");
    await button(second, "Undo").click();
    await shows(second, "#notice", "Undone: moves.");
  }));

test("typed moves that are refused stay in their box", () =>
  withTabs(async (_, page) => {
    const box = page.locator("#analysis-typed input");
    for (const text of ["i9 j10 h8 k11", "h8"]) {
      await box.fill(text);
      await box.press("Enter");
      await page.waitForFunction(
        (typed) =>
          document.querySelector("#analysis-typed")?.querySelector("input")?.value === typed,
        text,
      );
      await shows(page, "#notice", "h8");
    }
    await box.fill("i9 j10");
    await box.press("Enter");
    await isAt(page, "j10");
    assert.equal(await box.inputValue(), "");
  }));

test("an import whose answer is lost makes one study", () =>
  withTabs(async (_, page, service) => {
    await page.route("**/import?*", (route) => route.fetch().then(() => route.abort()), {
      times: 1,
    });
    await button(page, "Open").click();
    await page.locator("#pasted").fill("a1 b2");
    await page.locator("#opener .primary").click();
    await isAt(page, "b2");
    /** @type {{studies: object[]}} */
    const { studies } = await service.call("studies");
    assert.equal(studies.length, 1);
  }));
