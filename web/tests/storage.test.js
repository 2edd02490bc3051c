// What the static site keeps in the browser, and the backup that carries it elsewhere.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { appears, isAt, openBoard, STILL, turnEngineOff } from "./analysis-harness.js";
import {
  assertSound,
  browser,
  button,
  cell,
  marked,
  openGame,
  PHONE,
  shows,
  untilPersonActs,
  withPage,
  withSite,
} from "./harness.js";

/** @import { Page } from "playwright-core" */
/** @import { StudyView } from "../src/schema.js" */
/** @import { Summary } from "../src/types.js" */

/** @param {Page} page */
async function openDialog(page) {
  await page.locator("nav [href='#/games']").click();
  await page.locator("#to-storage").click();
}

/** @param {Page} page */
async function exportBackup(page) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.locator("#export-backup").click(),
  ]);
  assert.match(download.suggestedFilename(), /^kifune-backup-[\d-]{10}\.json$/);
  return readFileSync(await download.path());
}

/**
 * @param {Page} page
 * @param {Buffer} buffer
 * @param {string | RegExp} outcome
 */
async function importBackup(page, buffer, outcome) {
  await page
    .locator("#backup-file")
    .setInputFiles({ name: "mine.json", mimeType: "text/plain", buffer });
  await shows(page, "#backup-outcome", outcome);
}

test("a backup goes from a browser to a server and back, and a bad one is refused", () =>
  withSite({ ...STILL, ...PHONE }, async (page, site) => {
    await site.open();
    await openGame(page, site, { opponent: "person" }, ["h8"]);
    const game = await site.gameOn(page);
    await openBoard(page, site, "rule=standard&moves=c3d5c4a15c5o15");
    await shows(page, "#known tbody tr:first-child", /^c[26]W3/);
    await page.locator("#title").fill("연구");
    await page.keyboard.press("Enter");
    await page.waitForFunction(() => document.title.startsWith("연구"));
    await openDialog(page);
    await shows(page, "#storage-place", "in this browser alone");
    let file = await exportBackup(page);

    await withPage(browser, { ...STILL, locale: "ko" }, async (page, server) => {
      await turnEngineOff(page);
      await page.goto(`${server.url}#/games`);
      await page.locator("#to-storage").click();
      await shows(page, "#storage-place", "서버");
      await importBackup(page, file, /대국 1 · 연구 1 · 정석 사전의 국면 \d+$/);
      await appears(page, `#history [data-id="${game.id}"]`);
      await server.call(`games/${game.id}/moves`, { point: "h9", revision: game.revision });
      file = await exportBackup(page);
      await openBoard(page, server, "rule=standard&moves=c3d5c4a15c5o15");
      await shows(page, "#known tbody tr:first-child", /^c[26]W3/);
    });

    const damaged = Buffer.from(String(file).replace('"point":"h9"', '"point":9'));
    await importBackup(page, damaged, /Cannot import mine\.json: .* games\[0\]\.moves\[1\]\.point/);
    await assertSound(page);
    await importBackup(page, file, /up to date: games 1$/);
    await importBackup(page, file, "Nothing needed adding.");
    assert.equal((await site.call(`games/${game.id}`)).moves[1].point, "h9");
  }));

test("two tabs that write at once lose nothing, and a long list is not read to open a game", () =>
  withSite(STILL, async (page, site) => {
    await turnEngineOff(page);
    const tabs = [page, await site.open()];
    await openBoard(page, site, "moves=h8");
    /** @type {StudyView} */
    const { id } = await site.call("studies", { position: {} });
    const lines = 10;
    await Promise.all(
      tabs.map((tab, number) =>
        tab.evaluate(
          async ([id, number, lines]) => {
            const { backend } = await import(document.scripts[0].src);
            /** @type {(path: string, body?: object) => Promise<Response>} */
            const send = (path, body) =>
              backend.fetch(body ? "POST" : "GET", path, undefined, JSON.stringify(body));
            for (let line = 0; line < lines; ) {
              const { revision } = await (await send(`studies/${id}`)).json();
              const edits = [{ type: "add_comment", node: 0, text: `${number}-${line}` }];
              if (!(await send(`studies/${id}/edits`, { revision, edits })).ok) continue;
              await send("games", { opponent: "person", moves: "h8" });
              line += 1;
            }
          },
          /** @type {const} */ ([id, number, lines]),
        ),
      ),
    );
    await page.goto(`${site.url}#/studies/${id}`);
    await shows(page, "#tree [aria-current]", "Start");
    const comment = await page.locator("#comment").inputValue();
    assert.equal(new Set(comment.split("\n")).size, 2 * lines);
    assert.equal((await site.call(`studies/${id}`)).revision, 2 * lines);
    /** @type {{games: Summary[]}} */
    const { games } = await site.call("games");
    assert.equal(games.length, 2 * lines);
    await cell(page, "j10").click();
    await isAt(page, "j10");

    await page.goto("about:blank");
    await page.goto(`${site.url}#/games/${games[0].id}`);
    await untilPersonActs(page);
    for (const worker of page.workers()) {
      await worker.evaluate(() => {
        IDBObjectStore.prototype.getAll = () => {
          throw new Error("a whole table was read");
        };
      });
    }
    await page.goto(`${site.url}#/games/${games[1].id}`);
    await cell(page, "a1").click();
    await shows(page, "#status", "Black to move");
  }));

test("a full storage is said plainly, takes no move, and is mended by deleting a game", () =>
  withSite(STILL, async (page, site) => {
    await site.open();
    const old = await site.call("games", { opponent: "person", moves: "a1" });
    await openGame(page, site, { opponent: "person" }, ["h8"]);
    const address = page.url();
    // No real quota can be set to run out at one move, so its refusal is stood in for.
    /** @param {boolean} isFull */
    const setFull = async (isFull) => {
      for (const worker of page.workers()) {
        await worker.evaluate((isFull) => {
          const store = Object.assign(IDBObjectStore.prototype, { isFull });
          store.put = new Proxy(store.put, {
            apply(put, own, values) {
              if (store.isFull && values[1] === "revisions") {
                throw new DOMException("", "QuotaExceededError");
              }
              return Reflect.apply(put, own, values);
            },
          });
        }, isFull);
      }
    };
    await setFull(true);
    await cell(page, "h9").click();
    await shows(page, "#alert", "Not saved: this browser’s storage is full.");
    assert.deepEqual(await marked(page, ".stone"), ["h8"]);
    assert.equal((await site.gameOn(page)).moves.length, 1);

    await page.getByRole("link", { name: "Games" }).click();
    await page.locator(`[data-id="${old.id}"]`).getByLabel("Delete").click();
    await page.locator("#deletion .primary").click();
    await page.locator(`[data-id="${old.id}"]`).waitFor({ state: "detached" });
    assert.equal((await site.send(`games/${old.id}`, { method: "GET" })).ok, false);
    await setFull(false);
    await page.goto(address);
    await cell(page, "i9").click();
    await shows(page, "#status", "Black to move");
    assert.deepEqual(
      (await site.gameOn(page)).moves.map(({ point }) => point),
      ["h8", "i9"],
    );
  }));

test("a browser that refuses storage plays on, says so, and can export", () =>
  withSite({ ...STILL, ...PHONE, hasTouch: false, serviceWorkers: "block" }, async (page, site) => {
    await page.route("**/storage/database.js", async (route) => {
      const response = await route.fetch();
      const refuse = 'indexedDB.open = () => { throw new DOMException("", "SecurityError"); };';
      await route.fulfill({
        contentType: "text/javascript",
        body: refuse + (await response.text()),
      });
    });
    await page.goto(site.url);
    await untilPersonActs(page);
    await shows(page, "#site-notice", "refuses to store anything");
    await cell(page, "h8").click();
    await page.locator("#board .stone").nth(1).waitFor();
    await assertSound(page);
    await openDialog(page);
    await shows(page, "#offline", "cannot work offline here");
    assert.equal(JSON.parse(String(await exportBackup(page))).games[0].moves[0].point, "h8");
    await button(page, "Close").click();
  }));

test("rows that three tabs cache and race for read as one plain map does", () =>
  withSite({}, async (page, site) => {
    await page.goto(`${site.url}#/games`);
    const { calls, runs, wrong } = await page.evaluate(async () => {
      const { Rows } = await import(
        new URL("engine/storage/rows.js", document.scripts[0].src).href
      );
      const tabs = [1, 2, 3].map(() => new Rows("twin"));
      let [seed, runs, calls] = [1, 0, 0];
      /** @param {number} below */
      const random = (below) => {
        seed = (seed * 48_271) % 2_147_483_647;
        return seed % below;
      };
      /** @type {Map<string, string>} */
      const map = new Map();
      /** @type {Pick<typeof tabs[0], "get" | "list" | "put" | "delete">} */
      const plain = {
        get: map.get.bind(map),
        list: (/** @type {string} */ prefix) =>
          [...map.keys()].filter((key) => key.startsWith(prefix)),
        put: map.set.bind(map),
        delete: map.delete.bind(map),
      };
      /** @type {(rows: typeof plain, steps: string[][]) => string} */
      const perform = (rows, steps) => {
        runs += 1;
        // As the module does, it makes an answer of a failed read.
        try {
          const seen = steps.map(([verb, key, value]) => {
            if (verb === "list") return rows.list(key.slice(0, -1)).sort();
            return verb === "get"
              ? rows.get(key)
              : void rows[verb === "put" ? "put" : "delete"](key, value);
          });
          return JSON.stringify(seen);
        } catch {
          return "missed";
        }
      };
      const step = () => {
        const verb = ["get", "get", "list", "put", "delete"][random(5)];
        return [verb, `${"abc"[random(3)]}/${random(2)}${random(3)}`, String(random(1_000))];
      };
      const wrong = [];
      for (; calls < 200; calls += 1) {
        const [tab, steps] = [
          tabs[Math.max(random(6) - 3, 0)],
          Array.from({ length: 1 + random(6) }, step),
        ];
        const seen = await tab.run(
          () => perform(tab, steps),
          () => {},
        );
        if (seen !== perform(plain, steps)) wrong.push(steps);
      }
      /** @param {typeof tabs[0]} tab */
      const count = (tab) => {
        try {
          const next = Number(tab.get("n/") ?? 0) + 1;
          tab.put("n/", String(next));
          return next;
        } catch {}
      };
      const racing = Array.from({ length: 30 }, (_, n) =>
        tabs[n % 3].run(
          () => count(tabs[n % 3]),
          () => {},
        ),
      );
      if (new Set(await Promise.all(racing)).size !== 30) wrong.push("a count was lost");
      return { calls, runs, wrong };
    });
    assert.deepEqual(wrong, []);
    assert.ok(runs > 2.5 * calls, "few calls had to run again");
  }));

test("an import that passes the browser's own quota is refused whole", () =>
  withSite({ serviceWorkers: "block", allowed: /404/ }, async (page, { url, host }) => {
    // The quota is set before the database opens. A bare picture asks for a favicon in vain.
    await page.goto(`${url}icon-192.png`);
    const session = await page.context().newCDPSession(page);
    await session.send("Storage.overrideQuotaForOrigin", {
      origin: host.origin,
      quotaSize: 200_000,
    });
    await page.goto(`${url}#/games`);
    await page.locator("#to-storage").click();
    const position = { rule: "renju", size: "15", black: [], white: [], to_move: "black" };
    const positions = [
      { ...position, to_move: "white" },
      { ...position, comment: randomBytes(500_000).toString("hex") },
    ];
    const backup = JSON.stringify({ format: "kifune-backup", version: 1, book: { positions } });
    await importBackup(page, Buffer.from(backup), /Cannot import mine\.json: .* storage is full/);
    assert.deepEqual(JSON.parse(String(await exportBackup(page))).book.positions, []);
  }));
