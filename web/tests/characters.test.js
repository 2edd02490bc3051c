// Choosing, adding and removing characters.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertSound,
  browser,
  button,
  cell,
  openGame,
  PHONE,
  shows,
  untilPersonActs,
  withPage,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

const MAREN = `version = 2
name.en = "<b>Maren</b>"
id = "maren"
pictures = { idle = "art/calm.svg", wave = "art/wave.svg" }
keys.greet = { pose = "wave", en = "<i>Ahoy</i>" }`;

/** @param {string} content */
const svg = (content) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">${content}</svg>`;

/**
 * @param {Page} page
 * @param {Record<string, string>} files
 */
async function add(page, files) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Add a character…").click();
  const chosen = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "",
    buffer: Buffer.from(text),
  }));
  await (await chooser).setFiles(chosen);
}

/**
 * Waits until the figure is a drawing that has loaded, and that has `text` in its source.
 * @param {Page} page
 * @param {string} text
 */
function showsDrawing(page, text) {
  return page.waitForFunction((wanted) => {
    const image = document.querySelector("#figure img");
    const isLoaded = image instanceof HTMLImageElement && image.complete && image.naturalWidth > 0;
    return isLoaded && atob(image.src.split(",")[1]).includes(wanted);
  }, text);
}

test("a character is chosen in New game, and each game keeps its own", () =>
  withPage(browser, {}, async (page, service) => {
    await openGame(page, service, { level: 0 }, ["h8"]);
    await shows(page, "#far-player", /Kon\s*Level 0/);
    await shows(page, "#near-player", "You");
    await showsDrawing(page, "ear-left");
    await button(page, "New game").click();
    await page.getByRole("radio", { name: "Gen" }).check();
    await button(page, "Play").click();
    await shows(page, "#far-player", "Gen");
    await showsDrawing(page, 'data-in~="ledger"');
    await cell(page, "h8").click();
    await page.locator("#board .stone").nth(1).waitFor();
    await page.locator("nav [data-text=games]").click();
    await shows(page, "#history li", "Gen");
    await page.locator("#history li a", { hasText: "Kon" }).first().click();
    await showsDrawing(page, "ear-left");
  }));

test("a character is added from its files, and its game outlasts it", () =>
  withPage(browser, { ...PHONE, allowed: /422|404/ }, async (page, service) => {
    await page.goto(service.url);
    await untilPersonActs(page);
    await button(page, "New game").click();
    await add(page, { "twin.toml": "version = 2\nid = 'twin'\nname.en = 'Gen'" });
    await page.getByRole("radio", { name: "Gen (twin)", checked: true }).waitFor();
    await add(page, { "maren.toml": MAREN });
    await shows(page, "#cast-refusal", "art/calm.svg");
    const files = { "maren.toml": MAREN, "calm.svg": svg("<g id='maren'/>") };
    await add(page, { ...files, "wave.svg": svg("<script>alert(1)</script>") });
    await shows(page, "#cast-refusal", "wave.svg: line 1: <script> is not allowed");
    await add(page, { ...files, "wave.svg": files["calm.svg"] });
    await page.getByRole("radio", { name: "<b>Maren</b>", checked: true }).waitFor();
    await assertSound(page);
    await button(page, "Play").click();
    await shows(page, "#moves", "<i>Ahoy</i>");
    await showsDrawing(page, "id='maren'");

    await page.reload();
    await showsDrawing(page, "id='maren'");
    await button(page, "New game").click();
    await button(page, "Remove this character").click();
    await page.getByRole("radio", { name: "Kon", checked: true }).waitFor();
    await page.reload();
    await shows(page, "#far-player", "<b>Maren</b>");
    await page.locator("#figure[hidden]").waitFor({ state: "attached" });
    assert.equal(await page.locator("#game img").count(), 0);

    // The remembered settings still name it.
    await page.evaluate(() => localStorage.removeItem("kifune.1.game"));
    await page.goto(service.url);
    await shows(page, "#far-player", "Kon");
  }));
