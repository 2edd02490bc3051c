// Starts the page, and shows the screen that the address names.

import { FIRST_BOARD } from "./analysis/files.js";
import { readLink } from "./analysis/link.js";
import { AnalysisScreen } from "./analysis/screen.js";
import { Api, ApiError } from "./api.js";
import { ServerBackend } from "./backends/server.js";
import { WasmBackend } from "./backends/wasm.js";
import { Cast } from "./cast.js";
import { PuzzlesScreen } from "./coach/puzzles.js";
import { TutorialScreen } from "./coach/tutorial.js";
import { ask, find, ignoreStrayClicks, onPress } from "./dom.js";
import { language, translatePage, words } from "./language.js";
import { IS_STATIC } from "./place.js";
import { recall, remember } from "./preferences.js";
import { errorText } from "./text.js";
import { Character } from "./views/character.js";
import { stoneGradients } from "./views/diagram.js";
import { GameScreen } from "./views/game.js";
import { History } from "./views/history.js";
import { askSetup, lastSetup } from "./views/setup.js";
import { StorageView } from "./views/storage.js";

/** @import { Study } from "./analysis/types.js" */
/** @import { Game } from "./types.js" */

export const backend = IS_STATIC
  ? new WasmBackend(await import("./engine/index.js"), () => storage.setRefused())
  : new ServerBackend();
const api = new Api(backend, (cause) => showAlert(cause && (() => outageText(cause))), askToken);
const cast = new Cast(api);
const character = new Character(find("#character"));
const gameScreen = new GameScreen(api, character, startRematch, showError);
const pastGames = new History(api, navigate, showError);
const analysis = new AnalysisScreen(api, showError);
const puzzles = new PuzzlesScreen(api, character, showError);
const tutorial = new TutorialScreen(api, showError);
const storage = new StorageView(api, () => {
  pastGames.reload();
  cast.refresh().catch(showError);
});
/** All but the playing screen, which stays up from one game to the next. */
const otherScreens = [pastGames, analysis, puzzles, tutorial];
let navigation = new AbortController();
/** Worded when it is drawn, so that it follows a change of language. @type {(() => string) | null} */
let alertText = null;

/** @param {(() => string) | null} phrase */
function showAlert(phrase) {
  alertText = phrase;
  const [banner, text] = [find("#alert"), phrase?.() ?? ""];
  banner.hidden = !text;
  if (banner.textContent !== text) banner.textContent = text;
}

/** @param {"offline" | "busy"} cause */
function outageText(cause) {
  if (IS_STATIC) return words().outages.notLoaded;
  return words().outages[cause === "offline" && gameScreen.isTimed ? "offlineOnClock" : cause];
}

/** @param {unknown} error */
function showError(error) {
  if (!(error instanceof ApiError)) throw error;
  showAlert(() => errorText(error));
}

/** @param {boolean} wasWrong */
async function askToken(wasWrong) {
  const input = find("#login input", HTMLInputElement);
  const answer = ask(find("#login", HTMLDialogElement));
  find("#wrong-token").hidden = !wasWrong;
  input.setAttribute("aria-invalid", String(wasWrong));
  input.select();
  await answer;
  return input.validity.valid ? input.value.trim() : "";
}

/**
 * Runs `step` in place of any navigation still under way.
 * @param {(signal: AbortSignal) => Promise<void>} step
 */
function navigate(step) {
  navigation.abort();
  navigation = new AbortController();
  const signal = navigation.signal;
  step(signal).catch((error) => signal.aborted || showError(error));
}

/**
 * Nothing waits for the pictures, and no other character's figure stands in for them meanwhile.
 * @param {string | null} id
 */
function showCharacter(id) {
  const signal = navigation.signal;
  if (character.id !== id) character.show(null);
  if (id === null) return;
  cast.load(id, signal).then(
    (found) => signal.aborted || character.show(found),
    (error) => signal.aborted || showError(error),
  );
}

/**
 * @param {Game} game
 * @param {"pushState" | "replaceState"} record How the address enters the browser's history.
 */
function showGame(game, record) {
  history[record](null, "", `#/games/${game.id}`);
  if (!game.result) remember("game", game.id);
  for (const screen of otherScreens) screen.close();
  showCharacter(game.settings.character);
  gameScreen.open(game);
  scrollTo(0, 0);
}

/**
 * The game left unfinished in this browser, or else a new one, so that there is a board at once.
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
async function currentGame(signal) {
  const id = recall("game");
  try {
    /** @type {Game | null} */
    const game = id ? await api.request(`games/${id}`, signal) : null;
    if (game && !game.result) return game;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
  }
  return api.request("games", signal, lastSetup(cast));
}

/** @param {Study["scene"]} [scene] The position to start from. */
async function startGame(scene) {
  const request = await askSetup(cast, scene);
  if (!request) return;
  navigate(async (signal) => showGame(await api.request("games", signal, request), "pushState"));
}

/** @param {Game} finished */
function startRematch(finished) {
  navigate(async (signal) => showGame(await rematchOf(finished, signal), "pushState"));
}

/**
 * @param {Game} finished
 * @param {AbortSignal} signal
 * @returns {Promise<Game>}
 */
async function rematchOf({ id, revision, rematch }, signal) {
  try {
    if (rematch) return await api.request(`games/${rematch}`, signal);
  } catch (error) {
    // It has been deleted, and another can take its place.
    if (!(error instanceof ApiError && error.code === "not_found")) throw error;
  }
  try {
    return await api.request(`games/${id}/rematch`, signal, { revision, language: language() });
  } catch (error) {
    // Another tab has made it, or the answer to this request was lost.
    if (!(error instanceof ApiError && error.rematch)) throw error;
    return api.request(`games/${error.rematch}`, signal);
  }
}

/**
 * The study that an address names, that its position starts, or that this browser last had open.
 * @param {string | undefined} id
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 * @returns {Promise<Study>}
 */
async function studyAt(id, query, signal) {
  if (query.size > 0 && !id) return api.request("studies", signal, readLink(query));
  const known = id ?? recall("study");
  try {
    if (known) return await api.request(`studies/${known}?${query}`, signal);
  } catch (error) {
    if (!(error instanceof ApiError) || (id && query.size === 0)) throw error;
    // The node may have been deleted since the address was kept.
    if (id) return api.request(`studies/${id}`, signal);
  }
  return api.request("studies", signal, { position: FIRST_BOARD });
}

function route() {
  const study = location.hash.match(/^#\/(?:board|studies\/(\w+))(?:\?(.*))?$/);
  const id = location.hash.match(/^#\/games\/(\w+)$/)?.[1];
  const list = location.hash.match(/^#\/games(?:\?(.*))?$/);
  const puzzleSet = location.hash.match(/^#\/puzzles(?:\?(.*))?$/);
  const course = location.hash.match(/^#\/learn\/(gomoku|renju|hex)$/)?.[1];
  for (const screen of [gameScreen, ...otherScreens]) screen.close();
  navigate(async (signal) => {
    if (study) {
      const query = new URLSearchParams(study[2]);
      const found = await studyAt(study[1], query, signal);
      analysis.mistakes.setPlayer(found.id, query.get("player"));
      analysis.open(found);
      if (query.has("review")) await analysis.review(Number(query.get("review")) || 0);
      return;
    }
    if (puzzleSet) {
      showCharacter(cast.default);
      return puzzles.open(new URLSearchParams(puzzleSet[1]));
    }
    if (course) return tutorial.open(course);
    if (list) return pastGames.open(new URLSearchParams(list[1]), signal);
    const game = await (id ? api.request(`games/${id}`, signal) : currentGame(signal));
    showGame(game, "replaceState");
  });
}

function isDark() {
  const theme = recall("theme");
  return theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

function applyPreferences() {
  document.documentElement.dataset.theme = recall("theme") ?? "";
  find("#theme").setAttribute("aria-pressed", String(isDark()));
  find("#language", HTMLSelectElement).value = language();
  translatePage();
  showAlert(alertText);
  character.draw();
  storage.draw();
  for (const screen of [gameScreen, ...otherScreens]) screen.draw();
}

onPress(find("#theme"), () => {
  remember("theme", isDark() ? "light" : "dark");
  applyPreferences();
});
find("#language").addEventListener("change", () => {
  remember("language", find("#language", HTMLSelectElement).value);
  applyPreferences();
});
onPress(find("#new-game"), () => startGame());
onPress(find("#play-from-here"), () => analysis.scene && startGame(analysis.scene));
ignoreStrayClicks();

// The part of an address after # is never sent, so a token there stays out of logs.
const token = location.hash.match(/^#token=([\w.~-]+)$/)?.[1];
if (token) {
  remember("token", token);
  history.replaceState(null, "", "#/");
}
applyPreferences();
// These are the newest features that the page needs.
if (!("any" in AbortSignal && CSS.supports("color", "light-dark(red, red)"))) {
  showAlert(() => words().oldBrowser);
  throw new Error("this browser is too old");
}
find("#loading").hidden = !IS_STATIC;
await cast.refresh().catch(showError);
find("#loading").hidden = true;
document.body.append(stoneGradients());
addEventListener("hashchange", ({ newURL }) => {
  // An answer that came just before this event may have put the old screen's address back.
  if (location.href !== newURL) history.replaceState(history.state, "", newURL);
  route();
});
route();
storage.prepareOffline();
