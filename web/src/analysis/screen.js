// The analysis screen: a study and the engine's lines, with their controls.

import { ApiError } from "../api.js";
import { Mistakes } from "../coach/mistakes.js";
import { find, findAll, onPress } from "../dom.js";
import { words } from "../language.js";
import { recall, remember } from "../preferences.js";
import { colourNames, errorText, pointText } from "../text.js";
import { throttled } from "../timers.js";
import { announce } from "../views/announcer.js";
import { Board } from "../views/board.js";
import { Drill } from "./drill.js";
import { Editor } from "./editor.js";
import { labelEdit, neighbour, reviewEdits, stoneEdit } from "./edits.js";
import { Engine, nodesToReview } from "./engine.js";
import { Explorer } from "./explorer.js";
import { Files } from "./files.js";
import { wireKeys } from "./keys.js";
import { Panel } from "./panel.js";
import { drillPicture, previewPicture, studyPicture } from "./picture.js";
import { StudySession, stepAt } from "./session.js";
import { opposite } from "./text.js";
import { nodeUnder } from "./tree.js";

/** @import { Api } from "../api.js" */
/** @import { Verdict } from "./engine.js" */
/** @import { Inquiry, Scene, Sequence, Solution, Study } from "./types.js" */

export class AnalysisScreen {
  mistakes;
  #root = find("#analysis");
  #api;
  #board;
  #engine;
  #explorer;
  #panel;
  #editor = new Editor((notice) => this.#notify(notice), explain);
  #onError;
  /** @type {StudySession | null} */
  #session = null;
  /** @type {Drill | null} */
  #drill = null;
  /** @type {Sequence | null} */
  #preview = null;
  /** The study as it was last drawn. @type {Study | null} */
  #shown = null;

  /**
   * @param {Api} api
   * @param {(error: unknown) => void} onError
   */
  constructor(api, onError) {
    this.#api = api;
    this.#onError = onError;
    this.mistakes = new Mistakes(api, (task) => this.#engine.makeWayFor(task), onError);
    const drawSoon = throttled(() => this.draw());
    this.#engine = new Engine(api, drawSoon, (error) => this.#fail(error));
    this.#explorer = new Explorer(api, {
      onChange: drawSoon,
      onError: (error) => this.#fail(error),
      play: (point) => this.#session?.play([point]),
      current: () => this.#settled(),
    });
    this.#engine.onKept = this.#explorer.refresh;
    const aim = () => this.#notify(words().tapAgain);
    this.#board = new Board(
      find("#analysis-board"),
      (point) => this.#pick(point),
      aim,
      "analysis-keys",
    );
    this.#panel = new Panel({
      preview: (sequence) => {
        this.#preview = sequence;
        drawSoon();
      },
      play: ({ moves, instead, passes }) => {
        this.#root.focus({ preventScroll: true });
        this.#session?.play(passes ? ["pass", ...moves] : moves, instead);
      },
      dismiss: () => this.#engine.dismiss(),
      closeReview: () => this.#engine.closeReview(),
      saveReview: () => this.#saveReview(),
      go: (node) => this.#session?.go(() => node),
      defend: (solution) => this.#shown && this.#startDrill(this.#shown.scene, { solution }),
      retry: (verdict) => this.#retry(verdict),
      endDrill: (keeps) => this.#endDrill(keeps),
    });
    new Files(api, () => this.#settled(), onError);
    this.#wireStudy();
    this.#wireEngine();
    this.#wireBoard();
    addEventListener("resize", drawSoon);
  }

  /** The position on the board. */
  get scene() {
    return this.#drill?.scene ?? this.#shown?.scene;
  }

  /** @param {Study} study */
  open(study) {
    const fail = this.#fail.bind(this);
    this.#session = new StudySession(this.#api, study, () => this.#receive(), fail);
    this.#root.hidden = false;
    remember("study", study.id);
    find("#tools [value=play]").click();
    this.#receive();
    if (!document.querySelector("dialog[open]")) this.#root.focus({ preventScroll: true });
  }

  close() {
    this.#editor.close();
    this.#root.hidden = true;
    this.#drill?.close();
    this.#session?.close();
    this.#session = this.#drill = this.#shown = null;
    this.#explorer.follow(null);
    this.#engine.forget();
  }

  draw() {
    const [study, drill, preview] = [this.#shown, this.#drill, this.#preview];
    if (!study) return;
    const [tool, { to_move, result }] = [this.#tool(), study.scene];
    const placed = tool === "play" && !result ? to_move : null;
    const hand = tool === "black" || tool === "white" ? tool : placed;
    this.#engine.recall(this.#explorer.known);
    this.#explorer.draw();
    if (drill) this.#board.show(drillPicture(drill));
    else if (preview) this.#board.show(previewPicture(study.scene, preview));
    else this.#board.show(studyPicture(study, this.#engine, hand));
    this.#root.dataset.tool = tool;
    this.#panel.draw(study, this.#engine, drill, preview !== null);
    this.mistakes.follow(study, this.#engine.verdicts);
  }

  /** Shows the line's kept review, or reviews all of it but its first `skip` moves. */
  async review(skip = 0, anew = false) {
    const session = this.#session;
    const end = await session?.fetch(session.study.line.at(-1)?.node ?? 0).catch(this.#onError);
    if (!end || session !== this.#session) return;
    if (nodesToReview(end).length <= skip)
      return void this.#notify(words().analysis.nothingToReview);
    await this.#engine.review(end, skip, anew);
    this.draw();
    find("#verdicts").scrollIntoView({ block: "end" });
  }

  #receive() {
    if (!this.#session) return;
    const [before, { study }] = [this.#shown, this.#session];
    // Safari refuses an address that changes too often, as it does under a held key.
    if (this.#session.pending === 0) this.#setAddress(study);
    if (study === before) return;
    const { game, rule } = study.scene.position;
    if (before?.game !== study.game || before.scene.position.rule !== rule) this.#engine.forget();
    this.#editor.show(this.#session);
    const hasMoved = before?.node !== study.node || before.game !== study.game;
    const step = stepAt(study, 0);
    if (hasMoved && step?.move && step.colour) {
      announce(`${step.number}. ${colourNames(game)[step.colour]} ${pointText(step.move)}`);
    }
    this.#shown = study;
    this.#preview = null;
    this.#notify("");
    if (!this.#drill) this.#engine.follow(study);
    this.#explorer.follow(study);
    this.draw();
  }

  /** @param {Study} study */
  #setAddress({ id, game, node }) {
    try {
      history.replaceState(null, "", `#/studies/${id}?${game ? `game=${game}&` : ""}node=${node}`);
    } catch {
      // The next step sets it.
    }
  }

  async #settled() {
    this.#editor.save();
    await this.#session?.settled();
    return this.#session?.study;
  }

  #wireStudy() {
    /** @type {Record<string, (study: Study) => number | undefined>} */
    const steps = {
      first: () => 0,
      previous: (study) => stepAt(study, -1)?.node,
      next: (study) => stepAt(study, 1)?.node,
      last: (study) => study.line.at(-1)?.node,
    };
    for (const button of findAll("[data-go]")) {
      onPress(button, () => this.#session?.go(steps[button.dataset.go ?? ""]));
    }
    find("#tree").addEventListener("click", ({ target }) => {
      const node = target instanceof Element && target.closest("button")?.dataset.node;
      if (!node) return;
      find("#tree").focus({ preventScroll: true });
      this.#session?.go(() => Number(node));
    });
    find("#graph").addEventListener("click", (click) =>
      this.#session?.go((study) => nodeUnder(study, click)),
    );
    onPress(find("#promote"), () => this.#session?.edit(({ node }) => [{ type: "promote", node }]));
    onPress(find("#remove"), () =>
      this.#session?.edit(({ node }) => (node === 0 ? [] : [{ type: "remove", node }])),
    );
    onPress(find("#undo"), () => this.#undo());
    // A stone has no mirror image on a rectangle, so there the players change sides.
    onPress(find("#analysis-swap"), () =>
      this.#session?.play([this.scene?.position.rows ? "swap-sides" : "swap"]),
    );
    onPress(find("#switch-turn"), () =>
      this.#session?.edit(({ node, scene }) => [
        { type: "to_move", node, colour: opposite(scene.to_move) },
      ]),
    );
    onValue("#analysis-rule", (value) => {
      const rule = /** @type {import("../types.js").Rule} */ (value);
      this.#session?.edit(() => [{ type: "rule", rule }], true);
    });
    onValue("#game-number", (number) => {
      const isValid = find("#game-number", HTMLInputElement).reportValidity();
      if (isValid) this.#session?.goToGame(Number(number) - 1);
    });
  }

  #wireEngine() {
    const engine = this.#engine;
    for (const name of /** @type {const} */ (["engine", "heat", "connections"])) {
      onPress(find(`[data-switch=${name}]`), () =>
        engine.configure({ [name]: !engine.settings[name] }),
      );
    }
    for (const [id, name] of /** @type {const} */ ([
      ["#line-count", "lines"],
      ["#seconds", "seconds"],
    ])) {
      find(id, HTMLSelectElement).value = String(engine.settings[name]);
      onValue(id, (value) => engine.configure({ [name]: Number(value) }));
    }
    /** @type {Record<string, (lines: number) => Inquiry>} */
    const questions = {
      defences: () => ({ question: "defences" }),
      vcf: () => ({ question: "solve", mode: "vcf" }),
      vct: () => ({ question: "solve", mode: "vct" }),
      solve: () => ({ question: "solve" }),
      "fifth-moves": (lines) => ({ question: "fifth_moves", lines }),
      balance: (lines) => ({ question: "balance", stones: 1, lines }),
      "balance-two": (lines) => ({ question: "balance", stones: 2, lines }),
    };
    for (const button of findAll("[data-ask]")) {
      onPress(button, () => this.#ask(questions[button.id](engine.settings.lines)));
    }
    onPress(find("#review-line"), () =>
      this.#settled().then(() => this.review(0, engine.verdicts !== null)),
    );
  }

  #wireBoard() {
    onPress(find("#analysis-numbers"), () => {
      remember("numbers", String(recall("numbers") !== "true"));
      this.draw();
    });
    find("#tools").addEventListener("change", () => this.draw());
    // After a click the arrows step through the game. Tab gives them to the board's cursor.
    for (const area of findAll("#analysis-board, #tools")) {
      area.addEventListener("click", ({ detail }) => {
        if (detail > 0) queueMicrotask(() => this.#root.focus({ preventScroll: true }));
      });
    }
    find("#analysis-board").addEventListener("contextmenu", (event) => {
      const point = event.target instanceof HTMLElement && event.target.dataset.point;
      event.preventDefault();
      if (point && !this.#drill) this.#pick(point, "why_not");
    });
    const input = find("#analysis-typed input", HTMLInputElement);
    find("#analysis-typed").addEventListener("submit", async (event) => {
      event.preventDefault();
      const text = input.value.trim();
      // The box is free for the next move at once, and gets this text back if it is refused.
      input.value = "";
      if (text && (await this.#enter(text))) input.value = `${text} ${input.value}`.trim();
    });
    /** @param {number} offset */
    const vary = (offset) => () =>
      this.#drill || this.#session?.go((study) => neighbour(study, offset));
    /** @param {string} tool */
    const useTool = (tool) => () => this.#drill || this.#pick(this.#board.pointed(), tool);
    const playBest = () => {
      const best = this.#engine.settings.engine && this.#engine.deepest?.lines[0].move;
      if (best && this.#session?.pending === 0) this.#session.play([best]);
    };
    const actions = {
      ...{ arrowup: vary(-1), arrowdown: vary(1), ",": vary(-1), ".": vary(1) },
      ...{ w: useTool("why_not"), x: useTool("exclude"), l: useTool("label"), b: playBest },
      escape: () => {
        this.#preview = null;
        if (this.#drill) this.#endDrill(false);
        else this.#engine.dismiss();
      },
    };
    wireKeys(actions, () => Boolean(this.#session?.pending));
  }

  #tool() {
    return find("#tools :checked", HTMLInputElement).value;
  }

  /**
   * Resolves with any refusal.
   * @param {string} text One point, or any number of moves.
   */
  async #enter(text) {
    // Japanese input gives full-width letters and digits.
    const point = text.normalize("NFKC").toLowerCase();
    if (this.#board.has(point)) return this.#pick(point);
    return this.#drill ? this.#notify(words().analysis.onePoint) : this.#session?.play([text]);
  }

  /**
   * Resolves with any refusal.
   * @param {string} point
   */
  async #pick(point, tool = this.#tool()) {
    const [session, scene] = [this.#session, this.scene];
    if (!session || !scene) return;
    const isTaken = scene.stones.some((stone) => stone.point === point);
    const isKnown = stepAt(session.study, 0)?.children.some(({ move }) => move === point);
    const use = this.#drill ? "drill" : tool;
    if (use === "label") {
      const text = find("#label-text", HTMLInputElement).value.trim();
      return session.edit((study) => [labelEdit(study, point, text)], true);
    }
    if (use === "black" || use === "white" || use === "erase") {
      return session.edit((study) => stoneEdit(study, point, use === "erase" ? null : use));
    }
    if (use === "play" && isKnown) return session.play([point]);
    if (isTaken) return this.#notify(words().taken(point));
    if (scene.result || scene.fault) return this.#notify(words().notNow);
    if (use === "play") return session.play([point]);
    if (use === "drill") this.#drill?.play(point);
    else if (use === "why_not") this.#ask({ question: "why_not", point });
    else this.#engine.toggleExcluded(point);
  }

  /** @param {Inquiry} inquiry */
  async #ask(inquiry) {
    await this.#settled();
    this.#preview = null;
    this.#notify("");
    this.#engine.ask(inquiry);
  }

  async #undo() {
    const outcome = await this.#session?.undo();
    if (!outcome) return;
    const { changes, undone, undoneElsewhere, madeElsewhere } = words().analysis;
    const { type, isForeign, isDone } = outcome;
    this.#notify((isDone ? (isForeign ? undoneElsewhere : undone) : madeElsewhere)(changes[type]));
  }

  async #saveReview() {
    const [verdicts, shown] = [this.#engine.verdicts ?? [], this.#shown?.node];
    // Any other node may be in an earlier review's variation, which is about to be replaced.
    const stays = verdicts.some(({ node, parent }) => shown === node || shown === parent);
    await this.#session?.edit((study) => reviewEdits(study.scene.position.game, verdicts), stays);
  }

  /** @param {Verdict} verdict */
  async #retry({ parent, finding }) {
    await this.#session?.go(() => parent);
    if (finding && this.#shown?.node === parent) {
      this.#startDrill(this.#shown.scene, { missed: finding.better });
    }
  }

  /**
   * @param {Scene} scene
   * @param {{solution: Solution} | {missed: string[]}} task
   */
  #startDrill(scene, task) {
    const timeMs = this.#engine.settings.seconds * 1_000;
    const [onChange, onError] = [() => this.draw(), this.#fail.bind(this)];
    this.#engine.follow(null);
    this.#preview = null;
    this.#drill = new Drill(this.#api, scene, task, { timeMs, onChange, onError });
    this.draw();
  }

  /** @param {boolean} keeps Whether its moves become a variation. */
  #endDrill(keeps) {
    const moves = this.#drill?.moves ?? [];
    this.#drill?.close();
    this.#drill = null;
    this.#engine.follow(this.#shown);
    if (keeps) this.#session?.play(moves);
    this.draw();
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!(error instanceof ApiError) || this.#root.hidden) this.#onError(error);
    else this.#notify(error.code === "stale" ? words().analysis.changedElsewhere : explain(error));
  }

  /** @param {string} notice */
  #notify(notice) {
    find("#notice").textContent = notice;
    if (notice) announce(notice);
    return notice;
  }
}

/** @param {unknown} error */
function explain(error) {
  if (!(error instanceof ApiError)) return String(error);
  return error.code === "not_found" ? words().analysis.deletedElsewhere : errorText(error);
}

/**
 * @param {string} selector An input or a select.
 * @param {(value: string) => void} action
 */
function onValue(selector, action) {
  const field = /** @type {HTMLInputElement} */ (find(selector));
  field.addEventListener("change", () => action(field.value));
}
