// A board to play on. It knows no rules: it shows a picture and reports the points picked.

import { dropStone, traceLine } from "../director.js";
import { html, svg } from "../dom.js";
import {
  at,
  caption,
  centre,
  columnAndRow,
  emptyBoard,
  MARGIN,
  pointName,
  stone,
} from "./diagram.js";

/** @import { Colour } from "../types.js" */

/**
 * @typedef {object} Picture
 * @property {number} size
 * @property {{point: string, colour: Colour, number: number}[]} stones In the order played.
 * @property {boolean} numbered
 * @property {string[]} forbidden
 * @property {string[]} ringed Stones to point out.
 * @property {string[]} line The winning stones.
 * @property {string | null} hint
 * @property {Colour | null} hand The stone that a pick would place, if one may be placed.
 * @property {string} label
 * @property {(point: string) => string} describe What a screen reader says of a point.
 */

/** @type {Record<string, [number, number]>} */
const KEY_STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
  PageUp: [0, Infinity],
  PageDown: [0, -Infinity],
};
/** A finger covers a point narrower than this, so a tap there only aims. */
const SAFE_TAP_PX = 40;

export class Board {
  #root;
  #onPick;
  #onAim;
  /** @type {Picture | null} */
  #picture = null;
  #stones = svg("g");
  #marks = svg("g");
  #ghost = svg("g");
  /** The invisible grid that takes input and speaks to screen readers. */
  #grid = html("div", { role: "grid", class: "points", "aria-describedby": "keys" });
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  #cursor = "";
  /** The point that a first tap has aimed at. @type {string | null} */
  #aim = null;
  #touching = false;

  /**
   * @param {HTMLElement} root
   * @param {(point: string) => void} onPick
   * @param {() => void} onAim
   */
  constructor(root, onPick, onAim) {
    this.#root = root;
    this.#onPick = onPick;
    this.#onAim = onAim;
    const grid = this.#grid;
    grid.addEventListener("pointerdown", (event) => {
      this.#touching = event.pointerType === "touch";
    });
    grid.addEventListener("click", (event) => this.#click(event));
    grid.addEventListener("keydown", (event) => this.#press(event));
    grid.addEventListener("pointerover", (event) => {
      if (event.pointerType !== "touch") this.#drawGhost(pointOf(event));
    });
    addEventListener("keydown", () => grid.classList.add("keyed"));
    grid.addEventListener("pointerleave", () => this.#drawGhost(this.#aim));
  }

  /** @param {string} point */
  has(point) {
    return this.#cells.has(point);
  }

  focus() {
    this.#cells.get(this.#cursor)?.focus({ preventScroll: true });
  }

  /** @param {Picture} picture */
  show(picture) {
    const before = this.#picture?.size === picture.size ? this.#picture : null;
    this.#picture = picture;
    if (!before) this.#build(picture.size);
    if (!picture.hand || before?.stones.length !== picture.stones.length) {
      this.#aim = null;
      this.#drawGhost(null);
    }
    this.#drawStones(picture, before);
    this.#drawMarks(picture, before);
    this.#grid.setAttribute("aria-label", picture.label);
    this.#grid.classList.toggle("playable", picture.hand !== null);
    for (const [point, cell] of this.#cells) {
      const label = picture.describe(point);
      if (cell.getAttribute("aria-label") !== label) cell.setAttribute("aria-label", label);
    }
  }

  /** @param {number} size */
  #build(size) {
    this.#cells.clear();
    const indices = [...Array(size).keys()];
    const rows = indices.toReversed().map((row) => {
      const cells = indices.map((column) => {
        const point = pointName(column, row);
        const cell = html("div", { role: "gridcell", tabindex: -1, "data-point": point });
        this.#cells.set(point, cell);
        return cell;
      });
      return html("div", { role: "row" }, ...cells);
    });
    this.#grid.replaceChildren(...rows);
    this.#grid.style.inset = `${(100 * (MARGIN - 0.5)) / (size - 1 + 2 * MARGIN)}%`;
    const diagram = emptyBoard(size, true);
    this.#stones.replaceChildren();
    diagram.append(this.#stones, this.#marks, this.#ghost);
    this.#root.replaceChildren(diagram, this.#grid);
    this.#moveCursor(pointName(size >> 1, size >> 1));
  }

  /**
   * Keeps the stones that stay, so that one still landing is not cut short.
   * @param {Picture} picture
   * @param {Picture | null} before
   */
  #drawStones({ stones, size }, before) {
    const old = before?.stones ?? [];
    let kept = 0;
    while (stones[kept] && stones[kept].point === old[kept]?.point) kept += 1;
    while (this.#stones.children.length > kept) this.#stones.lastElementChild?.remove();
    for (const { point, colour } of stones.slice(kept)) {
      const drawn = this.#stones.appendChild(stone(point, size, colour));
      if (stones.length - kept <= 3) dropStone(drawn.children[0]);
    }
  }

  /**
   * @param {Picture} picture
   * @param {Picture | null} before
   */
  #drawMarks({ size, stones, numbered, forbidden, ringed, line, hint }, before) {
    const last = stones.at(-1);
    const labels = (numbered ? stones : stones.slice(-1)).map((played) => {
      const kind = `mark on-${played.colour}${played === last ? " last" : ""}`;
      const mark = numbered ? caption(String(played.number)) : svg("circle", { r: 0.14 });
      return at(played.point, size, kind, mark);
    });
    const cross = "M-.2-.2l.4.4M.2-.2l-.4.4";
    this.#marks.replaceChildren(
      ...forbidden.map((point) => at(point, size, "forbidden", svg("path", { d: cross }))),
      ...ringed.map((point) => at(point, size, "ring", svg("circle", { r: 0.47 }))),
      ...line.map((point) => at(point, size, "ring won", svg("circle", { r: 0.47 }))),
      ...(hint ? [at(hint, size, "hint", svg("circle", { r: 0.36 }))] : []),
    );
    if (line.length > 0) {
      const ends = [line[0], line[line.length - 1]].map((point) => centre(point, size));
      const d = `M${ends.map(({ cx, cy }) => `${cx} ${cy}`).join("L")}`;
      const stroke = svg("path", {
        class: `winning-line${numbered ? " faint" : ""}`,
        d,
        pathLength: 1,
      });
      this.#marks.append(stroke);
      if (!before?.line.length) traceLine(stroke);
    }
    this.#marks.append(...labels);
  }

  /** @param {string | null} point */
  #isOpen(point) {
    const picture = this.#picture;
    if (!point || !picture?.hand || picture.forbidden.includes(point)) return false;
    return !picture.stones.some((played) => played.point === point);
  }

  /** @param {string | null} point */
  #drawGhost(point) {
    const picture = this.#picture;
    this.#ghost.replaceChildren();
    if (!point || !picture?.hand || !this.#isOpen(point)) return;
    if (point === this.#aim) {
      const { cx, cy } = centre(point, picture.size);
      const d = `M0 ${cy}H${picture.size - 1}M${cx} 0V${picture.size - 1}`;
      this.#ghost.append(svg("path", { class: "crosshair", d }));
    }
    this.#ghost.append(stone(point, picture.size, picture.hand, "ghost"));
  }

  /** @param {string} point */
  #moveCursor(point) {
    this.#cells.get(this.#cursor)?.setAttribute("tabindex", "-1");
    this.#cells.get(point)?.setAttribute("tabindex", "0");
    this.#cursor = point;
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const point = pointOf(event);
    if (!point) return;
    this.#moveCursor(point);
    const isSmall = (this.#cells.get(point)?.offsetWidth ?? 0) < SAFE_TAP_PX;
    const aims = this.#touching && isSmall && this.#isOpen(point) && point !== this.#aim;
    this.#touching = false;
    this.#aim = aims ? point : null;
    this.#drawGhost(this.#aim);
    if (aims) this.#onAim();
    else this.#onPick(point);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const step = KEY_STEPS[event.key];
    const picks = event.key === "Enter" || event.key === " ";
    if (!(step || picks) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const from = pointOf(event) ?? this.#cursor;
    if (picks) {
      if (!event.repeat) this.#onPick(from);
      return;
    }
    const last = (this.#picture?.size ?? 1) - 1;
    const [column, row] = columnAndRow(from).map((n, i) =>
      Math.min(Math.max(n + step[i], 0), last),
    );
    this.#moveCursor(pointName(column, row));
    this.#drawGhost(this.#cursor);
    this.focus();
  }
}

/** @param {Event} event */
function pointOf(event) {
  return (event.target instanceof HTMLElement && event.target.dataset.point) || null;
}
