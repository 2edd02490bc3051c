// The page itself: its looks, its languages, and what it does with other people's text.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  assertSound,
  DESKTOP,
  launchBrowser,
  openGame,
  PHONE,
  untilPersonActs,
  withPage,
} from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const LOOKS = /** @type {const} */ ([
  ["en", "Your turn", /[a-z]/, DESKTOP, "light"],
  ["ko-KR", "내 차례", /[가-힣]/, PHONE, "dark"],
  ["ja", "あなたの番", /[ぁ-ん]/, { ...PHONE, viewport: { width: 320, height: 640 } }, "light"],
]);

for (const [locale, yourTurn, script, device, colorScheme] of LOOKS) {
  test(`each screen is sound in ${locale}, ${colorScheme}, ${device.viewport.width} px wide`, () =>
    withPage(
      browser,
      { ...device, locale, colorScheme, reducedMotion: "reduce" },
      async (page, service) => {
        await page.goto(service.url);
        await untilPersonActs(page);
        assert.equal(await page.locator("#status").textContent(), yourTurn);
        assert.match((await page.locator("#bubble").textContent()) ?? "", script);
        await page.locator("#typed input").fill("h8");
        await page.keyboard.press("Enter");
        await untilPersonActs(page);
        await assertSound(page);
        await page.locator("#new-game").click();
        await assertSound(page);
        await page.locator("[name=game][value=hex]").check();
        await page.locator("[name=colour][value=white]").check();
        await page.locator("#setup .primary").click();
        await page.locator("#swap").waitFor();
        assert.match((await page.locator("#status").textContent()) ?? "", RegExp(`^${yourTurn}`));
        await assertSound(page);
        await page.locator("nav [data-text=games]").click();
        await page.locator("#history li").nth(1).waitFor();
        await assertSound(page);
      },
    ));
}

for (const viewport of [
  { width: 320, height: 568 },
  { width: 375, height: 667 },
]) {
  test(`the buttons are in view at ${viewport.width}x${viewport.height}`, () =>
    withPage(browser, { ...PHONE, viewport, reducedMotion: "reduce" }, async (page, service) => {
      await openGame(page, service, { clock: { initial_ms: 1_800_000 } });
      for (const id of ["#hint", "#resign", "#theme"]) {
        const box = await page.locator(id).boundingBox();
        assert.ok(box && box.y + box.height <= viewport.height, id);
        assert.ok(box.x + box.width <= viewport.width, id);
      }
      await assertSound(page);
    }));
}

test("the chosen language and theme outlast a reload, and the character follows", () =>
  withPage(browser, {}, async (page, service) => {
    await openGame(page, service, {});
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.locator("#theme").click();
    await page.locator("#language").selectOption("ko");
    await page.reload();
    await page.locator("#resign", { hasText: "기권" }).click();
    await page.locator("#resignation .primary").click();
    await page.locator("#bubble[lang=ko]").waitFor();
    assert.notEqual(await background(), light);
  }));

test("names and a character's lines stay text, and a long line stays in its bubble", async (context) => {
  const markup = "<img src=x><b>bold</b>";
  const shipped = readFileSync(
    new URL("../../crates/character/characters/kon.toml", import.meta.url),
    "utf8",
  );
  const folder = mkdtempSync(join(tmpdir(), "kifune-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "character.toml");
  const line = markup.padEnd(200, " WOW");
  writeFileSync(file, shipped.replace('"Kon"', `"${markup}"`).replace(/^ {2}".*"/gm, `"${line}"`));
  const options = { ...PHONE, flags: ["--character", file] };
  await withPage(browser, { ...options, reducedMotion: "reduce" }, async (page, service) => {
    await openGame(page, service, { name: markup }, ["h8"]);
    await untilPersonActs(page);
    for (const place of ["#near-player", "#far-player", "#moves"]) {
      assert.ok((await page.locator(place).textContent())?.includes(markup), place);
    }
    await page.locator("[data-step=first]").click();
    assert.ok((await page.locator("#bubble").textContent())?.startsWith(markup));
    const row = await page.locator("#character").boundingBox();
    const words = await page.locator("#bubble span").boundingBox();
    assert.ok(row && words && words.height <= row.height);
    await page.locator("nav [data-text=games]").click();
    await page.locator("#history li", { hasText: markup }).waitFor();
    assert.equal(await page.locator("main img").count(), 0);
  });
});

test("a server with a token asks for it, or takes it from the address", () => {
  const token = "0123456789abcdef";
  return withPage(browser, { flags: ["--token", token], allowed: /401/ }, async (page, service) => {
    await page.goto(service.url);
    await page.getByLabel("asks for its token").fill(token);
    await page.keyboard.press("Enter");
    await untilPersonActs(page);

    await page.evaluate(() => localStorage.clear());
    await page.goto("about:blank");
    await page.goto(`${service.url}#token=${token}`);
    await untilPersonActs(page);
    assert.ok(!page.url().includes(token));
  });
});
