// The Puzzles screen: a set of puzzles, drawn, with its controls.

import { linkTo } from "../analysis/link.js";
import { find, findAll, html, latinKey, onPress, save, setUsable } from "../dom.js";
import { words } from "../language.js";
import { recall, remember } from "../preferences.js";
import { spoken } from "../text.js";
import { SpeechQueue } from "../timers.js";
import { announce } from "../views/announcer.js";
import { Board } from "../views/board.js";
import { layoutOf } from "../views/position.js";
import { importProblems } from "./import.js";
import { attemptPicture } from "./picture.js";
import { drawProgress } from "./progress.js";
import { PuzzleSession } from "./session.js";
import { attemptText, emptyText, factsText } from "./text.js";

/** @import { Api } from "../api.js" */
/** @import { AttemptView, Feedback, PuzzleKind, PuzzlesView } from "../schema.js" */
/** @import { Character } from "../views/character.js" */

/** @type {Record<string, PuzzleKind[]>} */
const KINDS = {
  gomoku: ["vcf", "vct", "defend"],
  renju: ["vcf", "vct", "defend", "forbidden"],
  hex: [],
};
/**
 * The controls that a key presses, if they are in view.
 * @type {Record<string, string>}
 */
const SHORTCUTS = {
  h: "#puzzle-hint",
  s: "#puzzle-solution",
  c: "#puzzle-check",
  r: "#puzzle-retry",
  n: "#puzzle-next",
  a: "#puzzle-analyse",
  "[": "[data-line='-1']",
  "]": "[data-line='1']",
};

export class PuzzlesScreen {
  #root = find("#puzzles");
  #api;
  #board;
  #character;
  #speech;
  #onError;
  /** @type {PuzzleSession | null} */
  #session = null;
  #choice = readChoice(new URLSearchParams());
  /** The set as it was last drawn. @type {PuzzlesView | null} */
  #view = null;
  /** @type {Feedback | null} */
  #feedback = null;
  /** How many moves of the feedback's line are on the board. */
  #shown = 0;
  /** @type {string[]} */
  #marked = [];
  #notice = "";

  /**
   * @param {Api} api
   * @param {Character} character
   * @param {(error: unknown) => void} onError
   */
  constructor(api, character, onError) {
    this.#api = api;
    this.#character = character;
    this.#speech = new SpeechQueue(character);
    this.#onError = onError;
    const aim = () => this.#notify(words().tapAgain);
    this.#board = new Board(find("#puzzle-board"), (at) => this.#pick(at), aim, "puzzle-keys");
    this.#wireButtons();
    this.#wireSets();
    this.#wireKeys();
  }

  /** @param {URLSearchParams} query Without one, the choice is that of the last visit. */
  async open(query) {
    this.close();
    const choice = readChoice(
      query.size > 0 ? query : new URLSearchParams(recall("puzzles") ?? ""),
    );
    this.#choice = choice;
    remember("puzzles", writeChoice(choice));
    this.#session = new PuzzleSession(this.#api, choice, () => this.#receive(), this.#onError);
    await this.#session.resume();
  }

  close() {
    if (!this.#session) return;
    this.#session.close();
    this.#session = this.#view = null;
    this.#root.hidden = true;
    this.#speech.hold(undefined, "idle");
    find("#game").prepend(find("#character"));
  }

  draw() {
    const view = this.#view;
    if (!view) return;
    const [{ attempt }, focused] = [view, document.activeElement];
    const [status, detail] = attempt ? attemptText(attempt, this.#feedback) : emptyText(view);
    this.#root.hidden = false;
    this.#root.dataset.game = view.track === "hex" ? "hex" : "gomoku";
    this.#root.dataset.verdict = this.#feedback?.verdict ?? "";
    this.#root.ariaBusy = String(this.#session?.busy);
    this.#drawBoard(view);
    const dot = html("span", { class: `dot ${attempt?.colour} ${this.#root.dataset.game}` });
    find("#puzzle-status").replaceChildren(attempt ? dot : "", status);
    find("#puzzle-detail").textContent = this.#notice || detail;
    find("#puzzle-facts").textContent = attempt ? factsText(attempt) : "";
    find("#puzzle-keys").textContent = words().coach.keys;
    this.#drawButtons(view);
    this.#drawChoice(view);
    drawProgress(view);
    document.title = `${words().labels.puzzles} · Kifune`;
    // A button that has just been hidden would take the keyboard's place with it.
    if (this.#root.contains(focused) && focused?.closest("[hidden]")) this.#board.focus();
  }

  #receive() {
    const [before, view] = [this.#view, this.#session?.view];
    if (!view || view === before) return this.draw();
    const { attempt } = view;
    if (!before) {
      // There is one figure, which goes where it is needed.
      this.#root.prepend(find("#character"));
      find("#character").hidden = false;
    }
    if (attempt?.id !== before?.attempt?.id || attempt?.finished) this.#marked = [];
    this.#view = view;
    this.#feedback = attempt?.feedback ?? null;
    this.#shown = this.#feedback?.line.length ?? 0;
    this.#notice = "";
    this.#speech.hold(attempt?.remark ?? undefined, "idle");
    this.draw();
    if (!before && !this.#root.contains(document.activeElement)) this.#board.focus();
    this.#announce(attempt);
  }

  /** @param {AttemptView | null | undefined} attempt */
  #announce(attempt) {
    announce(`${find("#puzzle-status").textContent} ${find("#puzzle-detail").textContent}`);
    if (this.#shown > 1) announce(this.#feedback?.line.join(", ") ?? "");
    if (!attempt?.remark) return;
    const { text, lang } = spoken(attempt.remark);
    announce(`${this.#character.name}: ${text}`, lang);
  }

  /** @param {string} notice */
  #notify(notice) {
    this.#notice = notice;
    announce(notice);
    this.draw();
  }

  /** @param {string} point */
  #pick(point) {
    const [session, attempt] = [this.#session, this.#view?.attempt];
    if (!session || session.busy || !attempt || attempt.finished) return;
    const foul = attempt.scene.forbidden[point];
    if (this.#feedback?.verdict === "wrong") return this.#retry();
    if (attempt.scene.stones.some((stone) => stone.point === point)) {
      return this.#notify(words().taken(point));
    }
    if (foul) return this.#notify(words().forbidden(words().fouls[foul]));
    this.#notice = "";
    if (attempt.kind !== "forbidden") return session.play(point);
    const others = this.#marked.filter((own) => own !== point);
    this.#marked = others.length < this.#marked.length ? others : [...others, point];
    announce(`${point}, ${this.#marked.includes(point) ? words().coach.marked : words().empty}`);
    this.draw();
  }

  /** Clears a refutation from the board. */
  #retry() {
    [this.#feedback, this.#notice] = [null, ""];
    this.#speech.hold(undefined, "thinking");
    this.draw();
    announce(find("#puzzle-status").textContent ?? "");
  }

  #wireButtons() {
    onPress(find("#puzzle-hint"), () => this.#session?.ask("hint"));
    onPress(find("#puzzle-solution"), () => this.#session?.ask("solution"));
    onPress(find("#puzzle-check"), () => this.#session?.mark(this.#marked));
    onPress(find("#puzzle-retry"), () => this.#retry());
    onPress(find("#puzzle-next"), () => this.#session?.next());
    onPress(find("#puzzle-remove"), () => this.#session?.ask("remove"));
    onPress(find("#puzzle-analyse"), () => {
      const position = this.#view?.attempt?.scene.position;
      if (position) location.hash = linkTo(position);
    });
    for (const button of findAll("[data-line]")) {
      onPress(button, () => {
        this.#shown += Number(button.dataset.line);
        announce(this.#feedback?.line[this.#shown - 1] ?? words().labels.firstMove);
        this.draw();
      });
    }
  }

  #wireSets() {
    const form = find("#puzzle-choice", HTMLFormElement);
    form.addEventListener("change", () => {
      const answers = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
      this.#choose(readChoice(new URLSearchParams(answers)));
    });
    const input = find("#problems", HTMLInputElement);
    onPress(find("#puzzle-import"), () => input.click());
    input.addEventListener("change", async () => {
      const file = input.files?.[0];
      const track = file && (await importProblems(this.#api, file, this.#choice.track));
      input.value = "";
      if (track && this.#session) this.#choose({ track, set: "imported", kind: null });
    });
    onPress(find("#puzzle-export"), () => {
      const name = `${this.#choice.track}-${this.#choice.set}.sgf`;
      this.#session?.export().then((file) => save(file, name), this.#onError);
    });
  }

  /**
   * The screen stays up meanwhile, so that the keyboard keeps its place.
   * @param {ReturnType<typeof readChoice>} choice
   */
  #choose(choice) {
    this.#choice = choice;
    remember("puzzles", writeChoice(choice));
    history.replaceState(null, "", `#/puzzles?${writeChoice(choice)}`);
    this.#session?.close();
    this.#session = new PuzzleSession(this.#api, choice, () => this.#receive(), this.#onError);
    this.#session.resume();
  }

  #wireKeys() {
    this.#root.addEventListener("keydown", (event) => {
      const control = SHORTCUTS[latinKey(event)];
      const isTyping = event.target instanceof Element && event.target.matches("select, [size]");
      if (!control || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      const button = find(control);
      if (!button.closest("[hidden]") && (!event.repeat || button.dataset.line)) button.click();
    });
    const input = find("#puzzle-typed input", HTMLInputElement);
    find("#puzzle-typed").addEventListener("submit", (event) => {
      event.preventDefault();
      const point = input.value.normalize("NFKC").replace(/\s/g, "").toLowerCase();
      if (!this.#board.has(point)) return this.#notify(words().notAPoint(input.value));
      input.value = "";
      if (this.#feedback?.verdict === "wrong" && !this.#view?.attempt?.finished) this.#retry();
      this.#pick(point);
    });
  }

  /** @param {PuzzlesView} view */
  #drawBoard({ attempt, track }) {
    const { sending = null, busy = false } = this.#session ?? {};
    const display = { feedback: this.#feedback, shown: this.#shown, marked: this.#marked };
    if (attempt) return this.#board.show(attemptPicture(attempt, { ...display, sending, busy }));
    const game = track === "hex" ? "hex" : "gomoku";
    this.#board.show({
      layout: layoutOf({ game, size: game === "hex" ? 9 : 15 }),
      ...{ stones: [], numbered: false, marks: {}, line: [], hand: null },
      label: words().boards[game],
      describe: (point) => `${point}, ${words().empty}`,
    });
  }

  /** @param {PuzzlesView} view */
  #drawButtons({ attempt, set, progress }) {
    const isOpen = Boolean(attempt && !attempt.finished);
    const isRefuted = isOpen && this.#feedback?.verdict === "wrong";
    const length = this.#feedback?.line.length ?? 0;
    const visible = {
      "#puzzle-check": isOpen && attempt?.kind === "forbidden",
      "#puzzle-retry": isRefuted,
      "#puzzle-hint": isOpen && !isRefuted,
      "#puzzle-solution": isOpen,
      "#puzzle-next": attempt?.finished,
      "#puzzle-analyse": attempt?.finished,
      "#puzzle-line": length > 1,
      "#puzzle-typed": attempt,
      "#puzzle-typed input": isOpen,
      "#puzzle-remove": attempt && set !== "rated",
      "#puzzle-export": set !== "rated" && progress[set].total > 0,
    };
    for (const [id, isShown] of Object.entries(visible)) find(id).hidden = !isShown;
    setUsable(find("#puzzle-check"), this.#marked.length > 0);
    setUsable(find("#puzzle-hint"), !attempt?.hint?.point);
    setUsable(find("[data-line='-1']"), this.#shown > 0);
    setUsable(find("[data-line='1']"), this.#shown < length);
  }

  /** @param {PuzzlesView} view */
  #drawChoice({ progress }) {
    const { track, set, kind } = this.#choice;
    const { coach } = words();
    for (const value of [track, set]) {
      find(`#puzzle-choice [value=${value}]`, HTMLInputElement).checked = true;
    }
    for (const own of /** @type {const} */ (["mistakes", "imported"])) {
      find(`#puzzle-choice [data-due=${own}]`).textContent = String(progress[own].due || "");
    }
    const select = find("#puzzle-choice select", HTMLSelectElement);
    select.hidden = set !== "rated" || KINDS[track].length === 0;
    select.replaceChildren(
      html("option", { value: "" }, coach.anyKind),
      ...KINDS[track].map((value) => html("option", { value }, coach.kinds[value])),
    );
    select.value = kind ?? "";
    find("#puzzle-learn", HTMLAnchorElement).href = `#/learn/${track}`;
  }
}

/** @param {URLSearchParams} query */
function readChoice(query) {
  const track = Object.keys(KINDS).find((own) => own === query.get("track")) ?? "gomoku";
  const set = ["mistakes", "imported"].find((own) => own === query.get("set")) ?? "rated";
  const kind = KINDS[track].find((own) => set === "rated" && own === query.get("kind")) ?? null;
  return { track, set, kind };
}

/** @param {ReturnType<typeof readChoice>} choice */
function writeChoice({ track, set, kind }) {
  return String(new URLSearchParams({ track, set, ...(kind && { kind }) }));
}
