// A board of any game. It knows no rules: it shows a picture and reports the points picked.

import { html, svg } from "../dom.js";
import { dropStone, traceLine } from "../timers.js";
import { at, caption, emptyBoard, stone } from "./diagram.js";

/** @import { Colour, Stone } from "../types.js" */
/** @import { Layout } from "./diagram.js" */

/** What each kind of mark draws on its point. A stylesheet knows it by the same name. */
const MARKS = {
  forbidden: () => svg("path", { d: "M-.2-.2l.4.4M.2-.2l-.4.4" }),
  ring: () => svg("circle", { r: 0.47 }),
  hint: () => svg("circle", { r: 0.36 }),
};

/**
 * @typedef {object} Picture
 * @property {Layout} layout
 * @property {Stone[]} stones In the order played. Those numbered 0 were set up.
 * @property {boolean} numbered
 * @property {Partial<Record<keyof typeof MARKS, string[]>>} marks The points of each kind.
 * @property {SVGElement[]} [underlay] Drawn under the stones.
 * @property {SVGElement[]} [overlay] Drawn over all else.
 * @property {string[]} line The winning stones, from end to end.
 * @property {Colour | null} hand The stone that a pick would place, if one may be placed.
 * @property {(point: string) => boolean} [allows] Whether the hand may go on an empty point.
 * @property {string} label
 * @property {(point: string) => string} describe What a screen reader says of a point.
 */

/**
 * Columns to the right, and rows down.
 * @type {Record<string, [number, number]>}
 */
const KEY_STEPS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
  PageUp: [0, -Infinity],
  PageDown: [0, Infinity],
};
/** A finger covers a point narrower than this, so a tap there only aims. */
const SAFE_TAP_PX = 40;

export class Board {
  #root;
  #onPick;
  #onAim;
  /** @type {Picture | null} */
  #picture = null;
  #underlay = svg("g");
  #stones = svg("g");
  #marks = svg("g");
  #ghost = svg("g");
  /** The invisible grid that takes input and speaks to screen readers. */
  #grid = html("div", { role: "grid", class: "points" });
  /** @type {Map<string, HTMLElement>} */
  #cells = new Map();
  #cursor = "";
  /** The point that a first tap has aimed at. @type {string | null} */
  #aim = null;
  #touching = false;
  /** The point under the mouse. @type {string | null} */
  #hovered = null;

  /**
   * @param {HTMLElement} root
   * @param {(point: string) => void} onPick
   * @param {() => void} onAim
   * @param {string} help The id of the element that lists the keys.
   * @param {AbortSignal} [signal] Lets go of the window, for a board that is thrown away.
   */
  constructor(root, onPick, onAim, help, signal) {
    this.#root = root;
    this.#onPick = onPick;
    this.#onAim = onAim;
    const grid = this.#grid;
    grid.setAttribute("aria-describedby", help);
    grid.addEventListener("pointerdown", (event) => {
      this.#touching = event.pointerType === "touch";
    });
    grid.addEventListener("click", (event) => this.#click(event));
    grid.addEventListener("keydown", (event) => this.#press(event));
    grid.addEventListener("pointerover", (event) => {
      if (event.pointerType === "touch") return;
      this.#hovered = pointOf(event);
      this.#drawGhost(this.#hovered);
    });
    addEventListener("keydown", () => grid.classList.add("keyed"), { signal });
    grid.addEventListener("pointerleave", () => {
      this.#hovered = null;
      this.#drawGhost(this.#aim);
    });
  }

  /** @param {string} point */
  has(point) {
    return this.#cells.has(point);
  }

  /** The keyboard's cursor while it is in use, and otherwise the point under the mouse. */
  pointed() {
    return (!this.#grid.contains(document.activeElement) && this.#hovered) || this.#cursor;
  }

  focus() {
    this.#cells.get(this.#cursor)?.focus({ preventScroll: true });
  }

  /** @param {Picture} picture */
  show(picture) {
    const [old, { game, size, rows }] = [this.#picture?.layout, picture.layout];
    const isSame = old?.game === game && old.size === size && old.rows.length === rows.length;
    const before = isSame ? this.#picture : null;
    this.#picture = picture;
    if (!before) this.#build(picture.layout);
    if (!picture.hand || before?.stones.length !== picture.stones.length) {
      this.#aim = null;
      this.#drawGhost(null);
    }
    this.#underlay.replaceChildren(...(picture.underlay ?? []));
    this.#drawStones(picture, before);
    this.#drawMarks(picture, before);
    this.#grid.setAttribute("aria-label", picture.label);
    this.#grid.classList.toggle("playable", picture.hand !== null);
    for (const [point, cell] of this.#cells) {
      const label = picture.describe(point);
      if (cell.getAttribute("aria-label") !== label) cell.setAttribute("aria-label", label);
    }
  }

  /** @param {Layout} layout */
  #build(layout) {
    const [left, top, width, height] = layout.viewBox(true);
    this.#cells.clear();
    const rows = layout.rows.map((points) => {
      const cells = points.map((point) => {
        const { cx, cy } = layout.centre(point);
        const cell = html("div", { role: "gridcell", tabindex: -1, "data-point": point });
        cell.style.left = `${(100 * (cx - 0.5 - left)) / width}%`;
        cell.style.top = `${(100 * (cy - layout.cellHeight / 2 - top)) / height}%`;
        cell.style.width = `${100 / width}%`;
        cell.style.height = `${(100 * layout.cellHeight) / height}%`;
        this.#cells.set(point, cell);
        return cell;
      });
      return html("div", { role: "row" }, ...cells);
    });
    this.#grid.replaceChildren(...rows);
    const diagram = emptyBoard(layout, true);
    this.#stones.replaceChildren();
    diagram.append(this.#underlay, this.#stones, this.#marks, this.#ghost);
    const surface = html("div", { class: "surface" }, diagram, this.#grid);
    surface.style.setProperty("--aspect", String(width / height));
    this.#root.replaceChildren(surface);
    this.#moveCursor(layout.rows[(layout.rows.length - 1) >> 1][layout.size >> 1]);
  }

  /**
   * Keeps the stones that stay, so that one still landing is not cut short.
   * @param {Picture} picture
   * @param {Picture | null} before
   */
  #drawStones({ stones, layout }, before) {
    const old = before?.stones ?? [];
    /** @param {number} i */
    const stays = (i) => stones[i].point === old[i]?.point && stones[i].colour === old[i].colour;
    let kept = 0;
    while (kept < stones.length && stays(kept)) kept += 1;
    while (this.#stones.children.length > kept) this.#stones.lastElementChild?.remove();
    for (const { point, colour } of stones.slice(kept)) {
      const drawn = this.#stones.appendChild(stone(point, layout, colour));
      if (stones.length - kept <= 3) dropStone(drawn.children[0]);
    }
  }

  /**
   * @param {Picture} picture
   * @param {Picture | null} before
   */
  #drawMarks({ layout, stones, numbered, marks, line, overlay = [] }, before) {
    const last = stones.at(-1);
    const shown = (numbered ? stones : stones.slice(-1)).filter(({ number }) => number > 0);
    const labels = shown.map((played) => {
      const kind = `mark on-${played.colour}${played === last ? " last" : ""}`;
      const mark = numbered ? caption(String(played.number)) : svg("circle", { r: 0.14 });
      return at(played.point, layout, kind, mark);
    });
    const kinds = /** @type {(keyof typeof MARKS)[]} */ (Object.keys(MARKS));
    this.#marks.replaceChildren(
      ...kinds.flatMap((kind) =>
        (marks[kind] ?? []).map((p) => at(p, layout, kind, MARKS[kind]())),
      ),
      ...line.map((point) => at(point, layout, "ring won", MARKS.ring())),
    );
    if (line.length > 0) {
      const places = line.map(layout.centre).map(({ cx, cy }) => `${cx} ${cy}`);
      const stroke = svg("path", {
        class: `winning-line${numbered ? " faint" : ""}`,
        d: `M${places.join("L")}`,
        pathLength: 1,
      });
      this.#marks.append(stroke);
      if (!before?.line.length) traceLine(stroke);
    }
    this.#marks.append(...labels, ...overlay);
  }

  /** @param {string | null} point */
  #isOpen(point) {
    const picture = this.#picture;
    if (!point || !picture?.hand || picture.marks.forbidden?.includes(point)) return false;
    if (picture.allows?.(point) === false) return false;
    return !picture.stones.some((played) => played.point === point);
  }

  /** @param {string | null} point */
  #drawGhost(point) {
    const picture = this.#picture;
    this.#ghost.replaceChildren();
    if (!point || !picture?.hand || !this.#isOpen(point)) return;
    if (point === this.#aim) {
      this.#ghost.append(svg("path", { class: "crosshair", d: picture.layout.guides(point) }));
    }
    this.#ghost.append(stone(point, picture.layout, picture.hand, "ghost"));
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
    const rows = this.#picture?.layout.rows ?? [[from]];
    const fromRow = rows.findIndex((points) => points.includes(from));
    const [column, row] = [rows[fromRow].indexOf(from), fromRow].map((n, i) =>
      Math.min(Math.max(n + step[i], 0), rows.length - 1),
    );
    this.#moveCursor(rows[row][column]);
    this.#drawGhost(this.#cursor);
    this.focus();
  }
}

/** @param {Event} event */
function pointOf(event) {
  return (event.target instanceof HTMLElement && event.target.dataset.point) || null;
}
