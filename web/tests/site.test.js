// The static site as a host serves it: the first visit, use offline, updates, and two copies.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { button, cell, marked, shows, untilPersonActs, withSite } from "./harness.js";
import { buildSite, PACKAGE } from "./host.js";

/** @import { Page } from "playwright-core" */

/**
 * @param {Page} page
 * @param {string} readiness
 */
const isReady = (page, readiness) =>
  page.locator(`#offline[data-ready=${readiness}]`).waitFor({ state: "attached" });

/**
 * Plays a move, and waits for the engine's.
 * @param {Page} page
 * @param {string} point
 * @param {number} stones How many there are then.
 */
async function exchange(page, point, stones) {
  await untilPersonActs(page);
  await cell(page, point).click();
  await page
    .locator("#board .stone")
    .nth(stones - 1)
    .waitFor();
  await untilPersonActs(page);
}

test("a first visit is under 2 MB, and then all but Hex works with the host gone", (t) =>
  withSite({ allowed: /net::ERR_/ }, async (page, { url, host }) => {
    await page.goto(url);
    await untilPersonActs(page);
    const start = performance.now();
    await cell(page, "h8").click();
    // This looks at every frame, where a locator would look ever less often.
    await page.waitForFunction(() => document.querySelectorAll("#board .stone").length === 2);
    t.diagnostic(`the first reply was seen after ${Math.round(performance.now() - start)} ms`);
    await untilPersonActs(page);
    await isReady(page, "gomoku");
    const bytes = host.sent.reduce((sum, { bytes }) => sum + bytes, 0);
    t.diagnostic(`${bytes} bytes in ${host.sent.length} responses`);
    assert.ok(bytes < 2_000_000);
    const session = await page.context().newCDPSession(page);
    const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
    assert.deepEqual(
      installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
      [],
    );

    const stones = await marked(page, ".stone");
    await host.stop();
    await page.goto("about:blank");
    await page.goto(`${url}index.html?from=friend`);
    await exchange(page, "a1", 4);
    assert.deepEqual((await marked(page, ".stone")).slice(0, 2), stones);

    await button(page, "New game").click();
    await page.getByRole("radio", { name: "Hex", exact: true }).check();
    await page.getByRole("radio", { name: "Master", exact: true }).check();
    await page.locator("#setup").getByLabel("Board size").selectOption("5");
    await button(page, "Play").click();
    await shows(page, "#summary", "Hex");
    await cell(page, "a1").click();
    await shows(page, "#alert", "Hex’s engine is not on this device yet");
    await host.start();
    await page.locator("#retry").click();
    await untilPersonActs(page);
    await page.locator("#theme").click();
    await isReady(page, "all");
  }));

test("an update waits until it is whole and wanted, and leaves another copy alone", () =>
  withSite({ allowed: /404|integrity/ }, async (page, { url, host }) => {
    const [[home, first]] = host.sites;
    host.sites.set("/games/", first);
    const other = await page.context().newPage();
    await other.goto(`${host.origin}/games/`);
    await exchange(other, "a1", 2);
    await other.locator("#language").selectOption("ja");
    await isReady(other, "gomoku");
    await page.goto(url);
    await shows(page, "#status", "Your turn");
    assert.deepEqual(await marked(page, ".stone"), []);
    await exchange(page, "h8", 2);
    await isReady(page, "gomoku");
    await page.reload();
    await isReady(page, "all");

    const changed = mkdtempSync(join(tmpdir(), "kifune-package-"));
    cpSync(PACKAGE, changed, { recursive: true });
    appendFileSync(join(changed, "index.js"), 'document.body.dataset.version = "second";\n');
    const second = buildSite(changed);
    rmSync(changed, { recursive: true });
    /** Resolves with the state in which the new worker ends its installing. */
    const update = () =>
      page.evaluate(async () => {
        const registration = await navigator.serviceWorker.ready;
        const found = new Promise((resolve) => {
          registration.onupdatefound = () => {
            const worker = /** @type {ServiceWorker} */ (registration.installing);
            worker.onstatechange = () => resolve(worker.state);
          };
        });
        await registration.update();
        return found;
      });
    host.sites.set(home, new Map([...second].filter(([name]) => !name.endsWith(".wasm"))));
    assert.equal(await update(), "redundant");
    host.sites.set(home, second);
    assert.equal(await update(), "installed");
    await shows(page, "#site-notice", "A new version is ready.");

    await host.stop();
    await exchange(page, "a1", 4);
    await button(page, "Reload").click();
    await page.locator("body[data-version=second]").waitFor();
    await exchange(page, "o15", 6);
    await isReady(page, "all");
    assert.equal((await page.evaluate(() => caches.keys())).length, 2);
    await other.reload();
    await untilPersonActs(other);
    assert.equal((await marked(other, ".stone"))[0], "a1");
    await shows(other, "#new-game", "新");
  }));
