// The analysis screen: a study and the engine's advice, with their controls.

import { Refusal } from "../api.js";
import { debounced, throttled } from "../director.js";
import { find, findAll, onPress } from "../dom.js";
import { words } from "../language.js";
import { colourNames, pointText } from "../phrases.js";
import { recall, remember } from "../preferences.js";
import { announce } from "../views/announcer.js";
import { Board } from "../views/board.js";
import { Adviser } from "./adviser.js";
import { Drill } from "./drill.js";
import { Files } from "./files.js";
import { wireKeys } from "./keys.js";
import { Notebook, stepAt } from "./notebook.js";
import { Panel } from "./panel.js";
import { drillPicture, previewPicture, studyPicture } from "./picture.js";
import { labelEdit, neighbour, reviewEdits, stoneEdit } from "./study.js";
import { nodeUnder } from "./tree.js";
import { opposite } from "./wording.js";

/** @import { Api } from "../api.js" */
/** @import { Verdict } from "./adviser.js" */
/** @import { Inquiry, Line, Scene, Sequence, Solution, Study } from "./types.js" */

export class Desk {
  #root = find("#desk");
  #api;
  #board;
  #adviser;
  #panel;
  #onError;
  /** @type {Notebook | null} */
  #notebook = null;
  /** @type {Drill | null} */
  #drill = null;
  /** @type {Sequence | null} */
  #preview = null;
  /** The study as it was last drawn. @type {Study | null} */
  #shown = null;
  /** A comment that is typed but not sent. @type {{node: number, text: string} | null} */
  #draft = null;

  /**
   * @param {Api} api
   * @param {(error: unknown) => void} onError
   */
  constructor(api, onError) {
    this.#api = api;
    this.#onError = onError;
    const drawSoon = throttled(() => this.draw());
    this.#adviser = new Adviser(api, drawSoon, (error) => this.#fail(error));
    const aim = () => this.#notify(words().tapAgain);
    this.#board = new Board(find("#desk-board"), (point) => this.#pick(point), aim, "desk-keys");
    this.#panel = new Panel({
      preview: (sequence) => {
        this.#preview = sequence;
        drawSoon();
      },
      play: ({ moves, instead, passes }) => {
        this.#root.focus({ preventScroll: true });
        this.#notebook?.play(passes ? ["pass", ...moves] : moves, instead);
      },
      dismiss: () => this.#adviser.dismiss(),
      closeReview: () => this.#adviser.closeReview(),
      saveReview: () => this.#saveReview(),
      go: (node) => this.#notebook?.go(() => node),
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

  /** @param {Study} study */
  open(study) {
    const fail = this.#fail.bind(this);
    this.#notebook = new Notebook(this.#api, study, () => this.#receive(), fail);
    this.#root.hidden = false;
    remember("study", study.id);
    find("#tools [value=play]").click();
    this.#receive();
    if (!document.querySelector("dialog[open]")) this.#root.focus({ preventScroll: true });
  }

  close() {
    this.#saveComment();
    this.#root.hidden = true;
    this.#drill?.close();
    this.#notebook?.close();
    this.#notebook = this.#drill = this.#shown = null;
    this.#adviser.forget();
  }

  draw() {
    const [study, drill, preview] = [this.#shown, this.#drill, this.#preview];
    if (!study) return;
    const [tool, { to_move, result }] = [this.#tool(), study.scene];
    const placed = tool === "play" && !result ? to_move : null;
    const hand = tool === "black" || tool === "white" ? tool : placed;
    if (drill) this.#board.show(drillPicture(drill));
    else if (preview) this.#board.show(previewPicture(study.scene, preview));
    else this.#board.show(studyPicture(study, this.#adviser, hand));
    this.#root.dataset.tool = tool;
    this.#panel.draw(study, this.#adviser, drill, preview !== null);
  }

  /** Reviews the line shown, to its end, but for its first `skip` moves. */
  async review(skip = 0) {
    const notebook = this.#notebook;
    const end = await notebook?.fetch(notebook.study.line.at(-1)?.node ?? 0).catch(this.#onError);
    if (!end || notebook !== this.#notebook) return;
    if (end.scene.nodes.length > skip) this.#adviser.review(end, skip);
    else this.#notify(words().desk.nothingToReview);
  }

  #receive() {
    const [before, study] = [this.#shown, this.#notebook?.study];
    if (!study) return;
    // Safari refuses an address that changes too often, as it does under a held key.
    if (this.#notebook?.pending === 0) this.#setAddress(study);
    if (study === before) return;
    const { game, rule } = study.scene.position;
    if (before?.game !== study.game || before.scene.position.rule !== rule) this.#adviser.forget();
    const comment = find("#comment", HTMLTextAreaElement);
    const hasMoved = before?.node !== study.node || before.game !== study.game;
    if (hasMoved || document.activeElement !== comment) comment.value = study.comment;
    const step = stepAt(study, 0);
    if (hasMoved && step?.move && step.colour) {
      announce(`${step.number}. ${colourNames(game)[step.colour]} ${pointText(step.move)}`);
    }
    this.#shown = study;
    this.#preview = null;
    this.#notify("");
    if (!this.#drill) this.#adviser.follow(study);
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
    this.#saveComment();
    await this.#notebook?.settled();
    return this.#notebook?.study;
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
      onPress(button, () => this.#notebook?.go(steps[button.dataset.go ?? ""]));
    }
    find("#tree").addEventListener("click", ({ target }) => {
      const node = target instanceof Element && target.closest("button")?.dataset.node;
      if (!node) return;
      find("#tree").focus({ preventScroll: true });
      this.#notebook?.go(() => Number(node));
    });
    find("#graph").addEventListener("click", (click) =>
      this.#notebook?.go((study) => nodeUnder(study, click)),
    );
    onPress(find("#promote"), () =>
      this.#notebook?.edit(({ node }) => [{ type: "promote", node }]),
    );
    onPress(find("#remove"), () =>
      this.#notebook?.edit(({ node }) => {
        if (node === 0) return [];
        this.#adviser.drop((other) => other === node);
        return [{ type: "remove", node }];
      }),
    );
    onPress(find("#undo"), () => this.#notebook?.undo());
    onPress(find("#desk-swap"), () => this.#notebook?.play(["swap"]));
    onPress(find("#switch-turn"), () =>
      this.#notebook?.edit(({ node, scene }) => [
        { type: "to_move", node, colour: opposite(scene.to_move) },
      ]),
    );
    onValue("#title", (title) => this.#notebook?.edit(() => [{ type: "rename", title }], true));
    onValue("#desk-rule", (rule) => this.#notebook?.edit(() => [{ type: "rule", rule }], true));
    onValue("#game-number", (number) => {
      const isValid = find("#game-number", HTMLInputElement).reportValidity();
      if (isValid) this.#notebook?.goToGame(Number(number) - 1);
    });
    const [comment, saveLater] = [
      find("#comment", HTMLTextAreaElement),
      debounced(() => this.#saveComment()),
    ];
    comment.addEventListener("input", () => {
      this.#draft = { node: this.#shown?.node ?? 0, text: comment.value };
      saveLater();
    });
    comment.addEventListener("blur", () => this.#saveComment());
    // A phone may discard a hidden tab without warning.
    document.addEventListener("visibilitychange", () => this.#saveComment());
    addEventListener("beforeunload", (event) => {
      this.#saveComment();
      if (this.#notebook?.pending) event.preventDefault();
    });
  }

  #wireEngine() {
    const adviser = this.#adviser;
    for (const name of /** @type {const} */ (["engine", "heat", "connections"])) {
      onPress(find(`[data-switch=${name}]`), () =>
        adviser.configure({ [name]: !adviser.settings[name] }),
      );
    }
    for (const [id, name] of /** @type {const} */ ([
      ["#line-count", "lines"],
      ["#seconds", "seconds"],
    ])) {
      find(id, HTMLSelectElement).value = String(adviser.settings[name]);
      onValue(id, (value) => adviser.configure({ [name]: Number(value) }));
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
      onPress(button, () => this.#ask(questions[button.id](adviser.settings.lines)));
    }
    onPress(find("#review-line"), () => this.#settled().then(() => this.review()));
  }

  #wireBoard() {
    onPress(find("#desk-numbers"), () => {
      remember("numbers", String(recall("numbers") !== "true"));
      this.draw();
    });
    find("#tools").addEventListener("change", () => this.draw());
    // After a click the arrows step through the game. Tab gives them to the board's cursor.
    for (const area of findAll("#desk-board, #tools")) {
      area.addEventListener("click", ({ detail }) => {
        if (detail > 0) queueMicrotask(() => this.#root.focus({ preventScroll: true }));
      });
    }
    find("#desk-board").addEventListener("contextmenu", (event) => {
      const point = event.target instanceof HTMLElement && event.target.dataset.point;
      event.preventDefault();
      if (point && !this.#drill) this.#pick(point, "why_not");
    });
    const input = find("#desk-typed input", HTMLInputElement);
    find("#desk-typed").addEventListener("submit", (event) => {
      event.preventDefault();
      // Japanese input gives full-width letters and digits.
      const text = input.value.normalize("NFKC").trim().toLowerCase();
      if (this.#board.has(text)) this.#pick(text);
      else if (text && !this.#drill) this.#notebook?.play([text]);
      input.value = "";
    });
    /** @param {number} offset */
    const vary = (offset) => () =>
      this.#drill || this.#notebook?.go((study) => neighbour(study, offset));
    /** @param {string} tool */
    const useTool = (tool) => () => this.#drill || this.#pick(this.#board.pointed(), tool);
    const playBest = () => {
      const best = this.#adviser.settings.engine && this.#adviser.live?.lines[0].move;
      if (best && this.#notebook?.pending === 0) this.#notebook.play([best]);
    };
    const actions = {
      ...{ arrowup: vary(-1), arrowdown: vary(1), ",": vary(-1), ".": vary(1) },
      ...{ w: useTool("why_not"), x: useTool("exclude"), l: useTool("label"), b: playBest },
      escape: () => {
        this.#preview = null;
        if (this.#drill) this.#endDrill(false);
        else this.#adviser.dismiss();
      },
    };
    wireKeys(actions, () => Boolean(this.#notebook?.pending));
  }

  #tool() {
    return find("#tools :checked", HTMLInputElement).value;
  }

  /** @param {string} point */
  #pick(point, tool = this.#tool()) {
    const [notebook, scene] = [this.#notebook, this.#drill?.scene ?? this.#shown?.scene];
    if (!notebook || !scene) return;
    const isTaken = scene.stones.some((stone) => stone.point === point);
    const isKnown = stepAt(notebook.study, 0)?.children.some(({ move }) => move === point);
    const use = this.#drill ? "drill" : tool;
    if (use === "label") {
      const text = find("#label-text", HTMLInputElement).value.trim();
      notebook.edit((study) => [labelEdit(study, point, text)], true);
    } else if (use === "black" || use === "white" || use === "erase") {
      notebook.edit((study) => stoneEdit(study, point, use === "erase" ? null : use));
    } else if (use === "play" && isKnown) notebook.play([point]);
    else if (isTaken) this.#notify(words().taken(point));
    else if (scene.result || scene.fault) this.#notify(words().notNow);
    else if (use === "drill") this.#drill?.play(point);
    else if (use === "why_not") this.#ask({ question: "why_not", point });
    else if (use === "play") notebook.play([point]);
    else if (scene.position.game === "gomoku") this.#adviser.toggleExcluded(point);
  }

  /** @param {Inquiry} inquiry */
  async #ask(inquiry) {
    await this.#settled();
    this.#preview = null;
    this.#notify("");
    this.#adviser.ask(inquiry);
  }

  #saveComment() {
    const draft = this.#draft;
    this.#draft = null;
    if (draft) this.#notebook?.comment(draft.node, draft.text);
  }

  async #saveReview() {
    const verdicts = this.#adviser.verdicts ?? [];
    await this.#notebook?.edit((study) => reviewEdits(study.scene.position.game, verdicts), true);
  }

  /** @param {Verdict} verdict */
  async #retry({ parent, finding }) {
    await this.#notebook?.go(() => parent);
    if (finding && this.#shown?.node === parent) {
      this.#startDrill(this.#shown.scene, { missed: finding.better });
    }
  }

  /**
   * @param {Scene} scene
   * @param {{solution: Solution} | {missed: Line}} task
   */
  #startDrill(scene, task) {
    const timeMs = this.#adviser.settings.seconds * 1_000;
    const [onChange, onError] = [() => this.draw(), this.#fail.bind(this)];
    this.#adviser.follow(null);
    this.#preview = null;
    this.#drill = new Drill(this.#api, scene, task, { timeMs, onChange, onError });
    this.draw();
  }

  /** @param {boolean} keeps Whether its moves become a variation. */
  #endDrill(keeps) {
    const moves = this.#drill?.moves ?? [];
    this.#drill?.close();
    this.#drill = null;
    this.#adviser.follow(this.#shown);
    if (keeps) this.#notebook?.play(moves);
    this.draw();
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!(error instanceof Refusal) || this.#root.hidden) this.#onError(error);
    else this.#notify(error.code === "stale" ? words().desk.changedElsewhere : error.message);
  }

  /** @param {string} notice */
  #notify(notice) {
    find("#notice").textContent = notice;
    if (notice) announce(notice);
  }
}

/**
 * @param {string} selector An input or a select.
 * @param {(value: string) => void} action
 */
function onValue(selector, action) {
  const field = /** @type {HTMLInputElement} */ (find(selector));
  field.addEventListener("change", () => action(field.value));
}
