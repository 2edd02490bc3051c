// What the tests of the analysis board share.

import { shows } from "./harness.js";

/** @import { Page } from "playwright-core" */
/** @import { Service } from "./harness.js" */

export const STILL = /** @type {const} */ ({ reducedMotion: "reduce" });
/** White ignores an open three, and Black passes up the win with move 7. */
export const CARELESS = "h8 h9 i8 i9 j8 a1 a15 k8";

/**
 * @param {Page} page
 * @param {Service} service
 * @param {string} query
 */
export async function openBoard(page, service, query) {
  await page.goto(`${service.url}#/board?${query}`);
  await page.locator("#analysis-board .diagram").waitFor();
  await page.locator("#seconds").selectOption("1");
  await page.locator("#analysis").focus();
}

/**
 * @param {Page} page
 * @param {string} move
 */
export const isAt = (page, move) => shows(page, "#tree [aria-current]", RegExp(`\\d${move}\\b`));

/**
 * @param {Page} page
 * @param {string} selector
 */
export const appears = (page, selector) =>
  page.locator(selector).first().waitFor({ state: "attached" });

/**
 * The API's path for the study that `page` is showing.
 * @param {Page} page
 */
export const studyPath = (page) => new URL(page.url()).hash.slice("#/".length).split("?")[0];

/**
 * Turns the live search off in every tab, for tests that have no use for it.
 * @param {Page} page
 */
export const turnEngineOff = (page) =>
  page.context().addInitScript(() => {
    // The static site keeps its preferences under its own folder's name.
    for (const home of location.host ? ["", location.pathname.replace(/[^/]*$/, "")] : []) {
      localStorage.setItem(`kifune.1.${home}desk`, '{"engine": false, "seconds": 1}');
    }
  });
