// Drawing on a board of any shape. One unit is the distance between neighbouring points.

import { svg } from "../dom.js";

/** @import { Colour, GameKind } from "../types.js" */

/**
 * Where a board's points are, and how it looks when empty.
 * @typedef {object} Layout
 * @property {GameKind} game
 * @property {number} size The columns.
 * @property {string[][]} rows The points as the screen has them, from the top left.
 * @property {number} cellHeight Of the area that picks a point, which is one unit wide.
 * @property {number} stoneRadius
 * @property {(point: string) => {cx: number, cy: number}} centre
 * @property {(point: string) => string} guides A path along the point's row and column.
 * @property {(labelled: boolean) => [number, number, number, number]} viewBox
 * @property {(labelled: boolean) => SVGElement[]} backdrop With or without the coordinates.
 */

/** Each stone's colours, from its highlight to its rim, and where the middle one lies. */
const STONES = {
  slate: { colours: ["#666", "#242424", "#0c0c0c"], middle: 0.5, r: 0.75 },
  shell: { colours: ["#fff", "#f2efe8", "#c4beb1"], middle: 0.6, r: 0.8 },
  coral: { colours: ["#ff9382", "#dc3e30", "#9e2018"], middle: 0.5, r: 0.8 },
  lapis: { colours: ["#86b9ff", "#2a6cd6", "#17418f"], middle: 0.5, r: 0.8 },
};

/** What the style sheets fill stones with. A document or shadow tree with boards needs it once. */
export function stoneGradients() {
  const gradients = Object.entries(STONES).map(([id, { colours, middle, r }]) => {
    const stops = [0, middle, 1].map((offset, i) =>
      svg("stop", { offset, "stop-color": colours[i] }),
    );
    return svg("radialGradient", { id, cx: 0.36, cy: 0.3, r }, ...stops);
  });
  return svg("svg", { class: "definitions", "aria-hidden": "true" }, ...gradients);
}

/**
 * @param {number} column From 0.
 * @param {number} row From 0.
 */
export function pointName(column, row) {
  return `${String.fromCharCode(97 + column)}${row + 1}`;
}

/** @param {string} point */
export function columnAndRow(point) {
  return [point.charCodeAt(0) - 97, Number(point.slice(1)) - 1];
}

/**
 * A group whose origin is `point`.
 * @param {string} point
 * @param {Layout} layout
 * @param {string} kind
 * @param {(SVGElement | false)[]} children
 */
export function at(point, layout, kind, ...children) {
  const { cx, cy } = layout.centre(point);
  const attributes = { class: kind, "data-at": point, transform: `translate(${cx} ${cy})` };
  return svg("g", attributes, ...children);
}

/**
 * @param {string} point
 * @param {Layout} layout
 * @param {Colour} colour
 * @param {string} kind
 */
export function stone(point, layout, colour, kind = "stone") {
  const r = layout.stoneRadius;
  const shadow = svg("circle", { class: "shadow", r: r + 0.01, cx: 0.03, cy: 0.05 });
  const face = svg("circle", { class: "face", r });
  return at(point, layout, `${kind} ${colour}`, svg("g", {}, shadow, face));
}

/**
 * Text centred on a place. Its font size is in hundredths of a unit, since browsers round the
 * metrics of a font under one pixel.
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} scale
 */
export function caption(text, x = 0, y = 0, scale = 1) {
  const attributes = {
    class: text.length > 2 && "long",
    transform: `translate(${x} ${y}) scale(${scale / 100})`,
  };
  return svg("text", attributes, text);
}

/**
 * @param {Layout} layout
 * @param {boolean} labelled Whether to write the coordinates around it.
 */
export function emptyBoard(layout, labelled) {
  const viewBox = layout.viewBox(labelled).join(" ");
  const attributes = { class: `diagram ${layout.game}`, viewBox, "aria-hidden": "true" };
  return svg("svg", attributes, ...layout.backdrop(labelled));
}
