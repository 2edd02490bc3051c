// The page itself: its looks, its languages, and what it does with other people's text.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { errors as japanese } from "../src/languages/errors/ja.js";
import { errors as korean } from "../src/languages/errors/ko.js";
import {
  assertSound,
  browser,
  DESKTOP,
  openGame,
  PHONE,
  shows,
  untilPersonActs,
  withPage,
} from "./harness.js";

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
    await page.locator("#rematch").waitFor();
    assert.equal((await service.gameOn(page)).remarks.at(-1)?.language, "ko");
    assert.notEqual(await background(), light);
  }));

test("what has been said, and a refusal, follow a change of language", () =>
  withPage(browser, { allowed: /404/ }, async (page, service) => {
    await openGame(page, service, {});
    const [{ texts }] = (await service.gameOn(page)).remarks;
    await page.locator("#language").selectOption("ja");
    assert.match(texts.ja, /[ぁ-ん]/);
    assert.deepEqual(await page.locator("#bubble[lang=ja] span, .said").allTextContents(), [
      texts.ja,
      texts.ja,
    ]);

    await page.goto(`${service.url}#/games/none`);
    await shows(page, "#alert", "その対局はここにありません。");
    await page.locator("#language").selectOption("ko");
    await shows(page, "#alert", "여기에 없는 대국입니다.");
  }));

test("a refused link names its cause and place in the page's language", () =>
  withPage(browser, { locale: "ja", allowed: /400|422/ }, async (page, service) => {
    await page.goto(`${service.url}#/board?moves=h8h9h8`);
    await shows(page, "#alert", "3手目: h8にはもう石があります。");
    await page.goto(`${service.url}#/board?rule=go`);
    await shows(page, "#alert", /^要求は受け付けられませんでした。.*unknown rule/);
  }));

test("every kind of refusal that the service names has its Korean and Japanese", () => {
  const folder = new URL("../../crates/app/src/", import.meta.url);
  const sources = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".rs"))
    .map((name) => readFileSync(new URL(name, folder), "utf8"));
  const named = [...sources.join().matchAll(/\.kind\("(\w+)"\)/g)].map((match) => match[1]);
  const ofBrowser = ["full", "refused", "failed", "too_new"].map((cause) => `storage_${cause}`);
  const kinds = [...new Set([...named, ...ofBrowser, "hex_not_loaded"])].sort();
  assert.deepEqual(Object.keys(korean.kinds).sort(), kinds);
  assert.deepEqual(Object.keys(japanese.kinds).sort(), kinds);
});

test("the header fits at every width, in every language", () =>
  withPage(browser, {}, async (page, service) => {
    await openGame(page, service, {});
    for (const language of ["en", "ko", "ja"]) {
      await page.locator("#language").selectOption(language);
      for (const width of [320, 352, 360, 384, 390, 412, 448, 544, 608]) {
        await page.setViewportSize({ width, height: 844 });
        const theme = await page.locator("#theme").boundingBox();
        const menu = await page.locator("#language").boundingBox();
        assert.ok(theme && theme.x + theme.width <= width, `${language} at ${width}`);
        assert.ok(menu && menu.width >= 44, `${language} at ${width}`);
      }
    }
  }));

test("on a small phone New game opens at its top, and each clock is on its player's side", () =>
  withPage(browser, { ...PHONE, viewport: { width: 375, height: 667 } }, async (page, service) => {
    await openGame(page, service, { clock: { initial_ms: 300_000 } });
    const places = [
      "#far-player .clock",
      "#far-player .name",
      "#near-player .name",
      "#near-player .clock",
    ];
    const boxes = await Promise.all(places.map((place) => page.locator(place).boundingBox()));
    const lefts = boxes.map((box) => box?.x ?? Number.NaN);
    assert.ok(
      lefts.every((left, index) => index === 0 || left > lefts[index - 1]),
      String(lefts),
    );

    await page.locator("#new-game").tap();
    const dialog = await page.locator("#setup").boundingBox();
    for (const part of ["#setup-title", "[name=game][value=hex]", "#setup .primary"]) {
      const box = await page.locator(part).boundingBox();
      assert.ok(dialog && box && box.y >= dialog.y, part);
      assert.ok(box.y + box.height <= dialog.y + dialog.height, part);
    }
  }));

test("names and a character's lines stay text, and a long line stays in its bubble", async (context) => {
  const markup = "<img src=x><b>bold</b>";
  const shipped = readFileSync(
    new URL("../../crates/character/characters/kon/character.toml", import.meta.url),
    "utf8",
  );
  const folder = mkdtempSync(join(tmpdir(), "kifune-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "character.toml");
  const line = markup.padEnd(200, " WOW");
  const plain = shipped.replace(/^\[pictures\][^[]*/m, "");
  writeFileSync(file, plain.replace('"Kon"', `"${markup}"`).replace(/^ {2}".*"/gm, `"${line}"`));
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
    await page.getByLabel("asks for its token").fill("mistyped");
    assert.ok(await page.locator("#wrong-token").isHidden());
    await page.keyboard.press("Enter");
    await shows(page, "#wrong-token:visible", "That token is wrong");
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
