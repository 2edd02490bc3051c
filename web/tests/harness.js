// A back end on loopback, and a headless browser pointed at it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";
import { Server, StaticSite, SUFFIX } from "./services.js";

/** @import { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core" */
/** @typedef {import("./services.js").Service} Service */

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 375, height: 720 }, hasTouch: true, isMobile: true };

/** KIFUNE_BROWSER, or Chromium from the PATH, or else Playwright's own, downloaded once. */
function launchBrowser() {
  // This channel drives an ordinary Firefox, over WebDriver BiDi.
  if (/firefox/i.test(basename(process.env.KIFUNE_BROWSER ?? ""))) {
    return firefox.launch({ channel: "moz-firefox", executablePath: process.env.KIFUNE_BROWSER });
  }
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name + SUFFIX)));
  const executablePath = process.env.KIFUNE_BROWSER ?? onPath.find(existsSync);
  if (!executablePath) {
    const installer = fileURLToPath(
      new URL("../node_modules/playwright-core/cli.js", import.meta.url),
    );
    execFileSync(process.execPath, [installer, "install", "--only-shell", "chromium"]);
  }
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Each test file runs in a process of its own, and so has a browser of its own. */
export const browser = await launchBrowser();
after(() => browser.close());

/** @typedef {BrowserContextOptions & {flags?: string[], allowed?: RegExp}} Options */

/** `wasm.test.js` sets it, and runs the tests of other files again on the static site. */
export const ON_WASM = process.env.KIFUNE_BACKEND === "wasm";
/** For a test that tampers with the connection, of which the static site has none. */
export const serverTest = ON_WASM ? () => {} : test;

/**
 * Runs `visit` with a service and a page of its own. It fails if the page logs an error that
 * `allowed` does not match, or asks anything of another host.
 * @param {Browser} browser
 * @param {Options} options
 * @param {(page: Page, service: Server | StaticSite) => Promise<void>} visit
 */
export function withPage(browser, { flags = [], ...options }, visit) {
  /** @type {(context: BrowserContext) => Promise<Server | StaticSite>} */
  const start = (context) =>
    ON_WASM ? new StaticSite(context).start() : new Server().start(...flags);
  return withService(browser, options, start, visit);
}

/**
 * As `withPage`, for a static site that nobody has visited yet.
 * @param {Options} options
 * @param {(page: Page, site: StaticSite) => Promise<void>} visit
 */
export function withSite(options, visit) {
  return withService(browser, options, (context) => new StaticSite(context).publish(), visit);
}

/**
 * @template {Server | StaticSite} S
 * @param {Browser} browser
 * @param {Options} options
 * @param {(context: BrowserContext) => Promise<S>} start
 * @param {(page: Page, service: S) => Promise<void>} visit
 */
async function withService(browser, { allowed, ...options }, start, visit) {
  const context = await browser.newContext({ locale: "en", ...DESKTOP, ...options });
  context.setDefaultTimeout(60_000);
  const service = await start(context);
  /** @type {string[]} */
  const faults = [];
  try {
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("console", (entry) => {
      // A search learns of its stop when a blob is gone, which Chromium logs.
      const isExpected = allowed?.test(entry.text()) || entry.location().url.startsWith("blob:");
      if (entry.type() === "error" && !isExpected) faults.push(entry.text());
    });
    page.on("request", (request) => {
      const address = request.url().replace(/^blob:.*/, service.url);
      if (!address.startsWith(service.url)) faults.push(address);
    });
    await visit(page, service);
  } catch (failure) {
    throw faults.length > 0
      ? new Error(`${failure}\nThe page logged: ${faults}`, { cause: failure })
      : failure;
  } finally {
    await context.close();
    await service.remove();
  }
  assert.deepEqual(faults, []);
}

/**
 * Checks the accessibility rules that can be automated, and that nothing overflows sideways.
 * @param {Page} page
 */
export async function assertSound(page) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate("axe.run()");
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()?.width);
}

/**
 * Starts a game through the API, plays `points` in it, and opens it.
 * @param {Page} page
 * @param {Service} service
 * @param {object} settings
 * @param {string[]} points
 */
export async function openGame(page, service, settings, points = []) {
  let game = await service.call("games", settings);
  for (const point of points) {
    game = await service.call(`games/${game.id}/moves`, { point, revision: game.revision });
  }
  await page.goto(`${service.url}#/games/${game.id}`);
  await page.locator("#board").waitFor();
}

/**
 * Waits until a person may place a stone or choose a colour, or the game is over.
 * @param {Page} page
 */
export function untilPersonActs(page) {
  return page
    .locator(".playable:visible, [data-choice]:visible, #rematch:visible")
    .first()
    .waitFor();
}

/**
 * @param {Page} page
 * @param {string} point
 */
export function cell(page, point) {
  return page.locator(`[data-point=${point}]:visible`);
}

/**
 * @param {Page} page
 * @param {string} name
 */
export const button = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export const shows = (page, selector, text) =>
  page.locator(selector, { hasText: text }).first().waitFor();

/**
 * The points that have a mark of this kind, in the order drawn.
 * @param {Page} page
 * @param {string} selector
 */
export function marked(page, selector) {
  return page
    .locator(`:is(#board, #analysis-board, .exercise-board):visible ${selector}`)
    .evaluateAll((all) => all.map((mark) => mark.dataset.at));
}

/**
 * Plays the person's side to the end, checking each turn that the board shows the stored game.
 * @param {Page} page
 * @param {Service} service
 * @param {object} limits How well to play.
 * @param {(point: string) => Promise<void>} enter
 */
export async function playOut(page, service, limits, enter) {
  for (;;) {
    await untilPersonActs(page);
    const game = await service.gameOn(page);
    const points = game.moves.map((move) => move.swapped_to ?? move.point);
    assert.deepEqual(await marked(page, ".stone"), points.slice(game.moves[1]?.swapped_to ? 1 : 0));
    if (game.result) return game;
    await enter(await service.bestMove(game, limits));
  }
}
