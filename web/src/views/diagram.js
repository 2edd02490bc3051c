// Drawing a square board. One unit is the distance between lines, and row 1 is at the bottom.

import { svg } from "../dom.js";

/** @import { Colour } from "../types.js" */

/** From the outer lines to the board's edge, with room for the coordinates. */
export const MARGIN = 1.05;

/**
 * @param {number} column From 0, at the left.
 * @param {number} row From 0, at the bottom.
 */
export function pointName(column, row) {
  return `${String.fromCharCode(97 + column)}${row + 1}`;
}

/** @param {string} point */
export function columnAndRow(point) {
  return [point.charCodeAt(0) - 97, Number(point.slice(1)) - 1];
}

/**
 * @param {string} point
 * @param {number} size
 */
export function centre(point, size) {
  const [column, row] = columnAndRow(point);
  return { cx: column, cy: size - 1 - row };
}

/**
 * A group whose origin is `point`.
 * @param {string} point
 * @param {number} size
 * @param {string} kind
 * @param {(SVGElement | false)[]} children
 */
export function at(point, size, kind, ...children) {
  const { cx, cy } = centre(point, size);
  const attributes = { class: kind, "data-at": point, transform: `translate(${cx} ${cy})` };
  return svg("g", attributes, ...children);
}

/**
 * @param {string} point
 * @param {number} size
 * @param {Colour} colour
 * @param {string} kind
 */
export function stone(point, size, colour, kind = "stone") {
  const shadow = svg("circle", { class: "shadow", r: 0.47, cx: 0.03, cy: 0.05 });
  return at(
    point,
    size,
    `${kind} ${colour}`,
    svg("g", {}, shadow, svg("circle", { class: "face", r: 0.46 })),
  );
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

/** @param {number} size */
function starPoints(size) {
  const inset = size >= 13 ? 3 : 2;
  const lines = size >= 9 ? [inset, size - 1 - inset] : [];
  const corners = lines.flatMap((cx) => lines.map((cy) => ({ cx, cy })));
  return size % 2 ? [...corners, { cx: (size - 1) / 2, cy: (size - 1) / 2 }] : corners;
}

/**
 * @param {number} size
 * @param {boolean} labelled Whether to write the coordinates around it.
 */
export function emptyBoard(size, labelled) {
  const last = size - 1;
  const margin = labelled ? MARGIN : 0.7;
  const indices = [...Array(size).keys()];
  // A small board has large units, which the coordinates need not fill.
  const scale = Math.min((size + 3) / 18, 1.15);
  const labels = indices.flatMap((i) => [
    caption(pointName(i, 0)[0], i, last + 0.72, scale),
    caption(String(i + 1), -0.74, last - i, scale),
  ]);
  const viewBox = `${-margin} ${-margin} ${last + 2 * margin} ${last + 2 * margin}`;
  return svg(
    "svg",
    { class: "diagram", viewBox, "aria-hidden": "true" },
    svg("path", {
      class: "lines",
      d: indices.map((i) => `M0 ${i}H${last}M${i} 0V${last}`).join(""),
    }),
    svg("rect", { class: "frame", width: last, height: last }),
    ...starPoints(size).map((star) => svg("circle", { class: "star", r: 0.09, ...star })),
    labelled && svg("g", { class: "coordinates" }, ...labels),
  );
}
