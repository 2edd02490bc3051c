// Draws all that is around the analysis board.

import { find, findAll, html, setUsable } from "../dom.js";
import { language, words } from "../language.js";
import { recall } from "../preferences.js";
import { colourNames, errorText } from "../text.js";
import { announce } from "../views/announcer.js";
import { answerCard, drillCard, reviewCard, reviewingCard } from "./cards.js";
import { lineRow } from "./lines.js";
import { knowledgeLegend } from "./marks.js";
import { stepAt } from "./session.js";
import { provenText, turnText } from "./text.js";
import { drawGraph, drawTree } from "./tree.js";

/** @import { Engine } from "./engine.js" */
/** @import { CardActions } from "./cards.js" */
/** @import { Drill } from "./drill.js" */
/** @import { Study } from "./types.js" */

export class Panel {
  #actions;
  /** What each part was last drawn from. @type {Map<string, unknown[]>} */
  #drawn = new Map();
  #wasReviewing = false;

  /** @param {CardActions} actions */
  constructor(actions) {
    this.#actions = actions;
  }

  /**
   * @param {Study} study
   * @param {Engine} engine
   * @param {Drill | null} drill
   * @param {boolean} holdsLines Whether the live lines are being pointed at, and must keep still.
   */
  draw(study, engine, drill, holdsLines) {
    const { inquiry, verdicts, reviewing } = engine;
    const analysis = find("#analysis");
    analysis.dataset.game = study.scene.position.game;
    analysis.classList.toggle("drilling", drill !== null);
    this.#drawControls(study, engine, drill);
    if (this.#changed("heading", study)) drawHeading(study);
    if (this.#changed("tree", study, verdicts)) drawTree(study, verdicts);
    if (this.#changed("legend")) find("#legend").replaceChildren(...knowledgeLegend());
    find("#legend").hidden = analysis.dataset.game !== "hex" || !engine.settings.connections;
    if (!holdsLines) this.#drawLines(engine);
    drawGraph(study, engine);
    const actions = this.#actions;
    if (this.#changed("answer", inquiry, drill, drill?.scene, drill?.busy)) {
      const answer = inquiry ? answerCard(inquiry, study.scene, actions) : [];
      fillCard("#answer", drill ? drillCard(drill, actions) : answer);
    }
    if (this.#changed("review", reviewing !== null, verdicts, verdicts && study)) {
      const review = verdicts ? reviewCard(verdicts, study, actions) : [];
      fillCard("#verdicts", reviewing ? reviewingCard(actions) : review);
      showChip(this.#changed("verdicts", verdicts));
      const isTyping = document.activeElement?.matches("textarea, input");
      if (this.#wasReviewing && verdicts && !isTyping) {
        find("#verdicts").scrollIntoView({ block: "nearest" });
      }
      this.#wasReviewing = reviewing !== null;
    }
    if (reviewing) {
      find("#verdicts progress", HTMLProgressElement).value = reviewing.done / reviewing.total;
    }
  }

  /**
   * Redrawing a part for nothing would take it from under the pointer or the focus.
   * @param {string} part
   * @param {unknown[]} sources
   */
  #changed(part, ...sources) {
    const [before, now] = [this.#drawn.get(part), [words(), ...sources]];
    this.#drawn.set(part, now);
    return now.some((source, index) => source !== before?.[index]);
  }

  /** @param {Engine} engine */
  #drawLines({ live, deepest, settings, inquiry, reviewing }) {
    const shown = settings.engine ? deepest : null;
    const isHidden = !settings.engine || inquiry !== null || reviewing !== null;
    if (!this.#changed("lines", shown, isHidden, settings.lines)) return;
    const list = find("#lines");
    list.hidden = isHidden;
    // Room is kept for every line, so that what is below stays put from move to move.
    list.style.setProperty("--rows", String(settings.lines));
    list.replaceChildren(...(shown?.lines ?? []).map((line) => lineRow(line, this.#actions)));
    const nodes = new Intl.NumberFormat(language(), { notation: "compact" });
    find("#effort").textContent = shown
      ? words().analysis.effort(
          shown.depth,
          shown === live ? nodes.format(shown.nodes) : words().explorer.title,
        )
      : "";
  }

  /**
   * @param {Study} study
   * @param {Engine} engine
   * @param {Drill | null} drill
   */
  #drawControls(study, { settings, reviewing, knowledge }, drill) {
    const scene = drill?.scene ?? study.scene;
    const { analysis } = words();
    const canAsk = !drill && !reviewing && !scene.result && !scene.fault;
    for (const button of findAll("[data-ask]")) setUsable(button, canAsk);
    setUsable(find("#fifth-moves"), canAsk && scene.stones.length === 4);
    setUsable(find("#review-line"), !reviewing && study.line.length > 1);
    setUsable(find("#undo"), study.can_undo);
    for (const id of ["#remove", "#promote"]) setUsable(find(id), study.node !== 0);
    for (const button of findAll("[data-go]")) {
      const isBack = ["first", "previous"].includes(button.dataset.go ?? "");
      setUsable(button, !drill && stepAt(study, isBack ? -1 : 1) !== undefined);
    }
    find("#analysis-swap").hidden = !scene.can_swap;
    find("#play-from-here").hidden = Boolean(scene.position.rows);
    /** @type {Record<string, boolean | number>} */
    const values = settings;
    for (const button of findAll("[data-switch]")) {
      button.setAttribute("aria-pressed", String(values[button.dataset.switch ?? ""]));
    }
    find("#analysis-numbers").setAttribute("aria-pressed", String(recall("numbers") === "true"));
    const { opening, fault, fault_detail: detail = {} } = scene;
    const remark =
      (fault && errorText({ code: "illegal_move", message: fault, detail })) ??
      (opening && analysis.opening(opening)) ??
      (knowledge?.winner && provenText(scene, knowledge.winner, analysis.wins.search)) ??
      (knowledge?.must_play && analysis.mustPlayCount(knowledge.must_play.length));
    find("#turn").textContent = turnText(scene);
    find("#remark").textContent = remark ?? "";
  }
}

/** @param {Study} study */
function drawHeading({ title, details, games, game, scene }) {
  const { labels, rules, analysis } = words();
  const { rule, game: kind } = scene.position;
  find("#title", HTMLInputElement).placeholder = labels.untitled;
  document.title = `${title || labels.analysis} · Kifune`;
  const select = find("#analysis-rule", HTMLSelectElement);
  select.replaceChildren(
    ...Object.entries(rules).map(([value, text]) => html("option", { value }, text)),
  );
  select.value = rule ?? "";
  const players =
    (details.black || details.white) && `${details.black ?? "?"} – ${details.white ?? "?"}`;
  const facts = [players, details.result, details.event, details.date].filter(Boolean).join(" · ");
  find("#details > span").textContent = facts;
  find("#details").hidden = !facts && games === 1;
  find("#details label").hidden = games === 1;
  const number = find("#game-number", HTMLInputElement);
  [number.max, number.value] = [String(games), String(game + 1)];
  find("#game-count").textContent = `/ ${games}`;
  find("#analysis-keys").textContent = analysis.keys[kind].replace(/(?<!·) /g, "\u00a0");
  find("#comment", HTMLTextAreaElement).placeholder = labels.comment;
  for (const colour of /** @type {const} */ (["black", "white"])) {
    const tool = find(`#tools [value=${colour}]`);
    tool.title = analysis.setUpStone(colourNames(kind)[colour]);
    tool.setAttribute("aria-label", tool.title);
    find(`#tools .dot.${colour}`).classList.toggle("hex", kind === "hex");
  }
  for (const option of findAll("#seconds option")) {
    option.textContent = analysis.seconds(Number(option.getAttribute("value")));
  }
  for (const option of findAll("#line-count option")) {
    option.textContent = analysis.lineCount(Number(option.getAttribute("value")));
  }
}

/**
 * Scrolls the list of findings to the one shown, or else to the turning point.
 * @param {boolean} isNew Whether the turning point goes first.
 */
function showChip(isNew) {
  const [[current], [turning]] = ["[aria-current]", "button:has(small)"].map((selector) =>
    findAll(`.chips ${selector}`),
  );
  const chip = isNew ? (turning ?? current) : (current ?? turning);
  const list = chip?.parentElement;
  if (list) list.scrollTop = chip.offsetTop - (list.clientHeight - chip.offsetHeight) / 2;
}

/**
 * @param {string} selector
 * @param {HTMLElement[]} parts
 */
function fillCard(selector, parts) {
  const card = find(selector);
  const [focus, said] = [
    findAll(`${selector} button`).indexOf(/** @type {HTMLElement} */ (document.activeElement)),
    card.querySelector("p")?.textContent,
  ];
  card.replaceChildren(...parts);
  card.hidden = parts.length === 0;
  if (focus >= 0)
    (findAll(`${selector} button`)[focus] ?? find("#analysis")).focus({ preventScroll: true });
  const says = card.querySelector("p")?.textContent;
  if (says && says !== said) announce(says);
}
