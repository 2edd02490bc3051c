// The two back ends, as a test sets them up and asks them what they hold.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { buildSite, Host } from "./host.js";

/** @import { BrowserContext, Page } from "playwright-core" */
/** @import { Game } from "../src/types.js" */
/** @import { Site } from "./host.js" */

export const SUFFIX = process.platform === "win32" ? ".exe" : "";
const PROGRAM =
  process.env.KIFUNE_PROGRAM ??
  fileURLToPath(new URL(`../../target/debug/kifune${SUFFIX}`, import.meta.url));

/** @type {Site | undefined} */
let builtSite;

export class Service {
  url = "";

  /**
   * @param {string} path
   * @param {{method: string, body?: string}} options
   * @returns {Promise<{ok: boolean, text: string}>}
   */
  async send(path, options) {
    const response = await fetch(`${this.url}api/${path}`, options);
    return { ok: response.ok, text: await response.text() };
  }

  /**
   * @template [T=Game]
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<T>}
   */
  async call(path, body) {
    const options = body ? { method: "POST", body: JSON.stringify(body) } : { method: "GET" };
    const { ok, text } = await this.send(path, options);
    assert.ok(ok, text);
    return JSON.parse(text);
  }

  /**
   * The game that `page` is showing.
   * @param {Page} page
   */
  gameOn(page) {
    return this.call(new URL(page.url()).hash.slice("#/".length));
  }

  /**
   * A move for the person, as the engine would play it.
   * @param {Game} game
   * @param {object} limits
   */
  async bestMove({ settings: { game, rule, size, opening }, moves }, limits) {
    const points = moves.map((move) => move.point).join(" ");
    const position = { game, rule, size, opening, moves: points };
    /** @type {{best: string}} */
    const report = await this.call("analysis", { ...position, ...limits });
    return report.best;
  }
}

/** A real `kifune serve`. */
export class Server extends Service {
  #data = mkdtempSync(join(tmpdir(), "kifune-"));
  /** @type {import("node:child_process").ChildProcess | null} */
  #process = null;

  /**
   * Starts it, on its old port if it has had one.
   * @param {string[]} flags
   */
  async start(...flags) {
    const port = this.url ? new URL(this.url).port : "0";
    const env = { ...process.env, KIFUNE_TOKEN: undefined, KIFUNE_LLM: undefined };
    const words = ["serve", "--port", port, "--data", this.#data, ...flags];
    const child = spawn(PROGRAM, words, { env, stdio: ["ignore", "pipe", "ignore"] });
    this.#process = child;
    await once(child, "spawn");
    for await (const line of createInterface(child.stdout)) {
      this.url = line;
      return this;
    }
    throw new Error(`${PROGRAM} ${words.join(" ")} did not start`);
  }

  async kill() {
    const child = this.#process;
    this.#process = null;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.#data, { recursive: true });
  }
}

/** The static site. The test's own requests go through the back end of a tab of their own. */
export class StaticSite extends Service {
  host = new Host();
  #context;
  /** @type {Page | undefined} */
  #tab;

  /** @param {BrowserContext} context */
  constructor(context) {
    super();
    this.#context = context;
  }

  /** Puts it on its host. */
  async publish() {
    builtSite ??= buildSite();
    this.host.sites.set("/games/kifune/", builtSite);
    await this.host.start();
    this.url = `${this.host.origin}/games/kifune/`;
    return this;
  }

  /** Opens the tab. At the first visit it then uses Hex once, and stops the host for good. */
  async start() {
    const isFirst = !this.url;
    if (isFirst) await this.publish();
    const tab = await this.open();
    if (isFirst) {
      await this.call("analysis/eval", { game: "hex", size: 2 });
      await tab.locator("#to-storage").click();
      await tab.locator("#offline[data-ready=all]").waitFor();
      await this.host.stop();
    }
    return this;
  }

  /** Opens the tab, and waits until the site has been stored. */
  async open() {
    this.#tab = await this.#context.newPage();
    await this.#tab.goto(`${this.url}#/games`);
    await this.#tab.waitForFunction(() => navigator.serviceWorker.controller);
    return this.#tab;
  }

  async kill() {
    await this.#tab?.close();
  }

  remove() {
    return this.host.stop();
  }

  /** @type {Service["send"]} */
  send(path, options) {
    assert.ok(this.#tab, "the site has not been opened");
    return this.#tab.evaluate(
      async ([path, { method, body }]) => {
        const { backend } = await import(document.scripts[0].src);
        const response = await backend.fetch(method, path, undefined, body);
        return { ok: response.ok, text: await response.text() };
      },
      /** @type {const} */ ([path, options]),
    );
  }
}
