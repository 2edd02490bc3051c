// Hex's board: hexagons in a frame of the players' colours, with a1 at the top left.

import { svg } from "../dom.js";
import { caption, columnAndRow, pointName } from "./diagram.js";

/** @import { Layout } from "./diagram.js" */

const ROW_HEIGHT = Math.sqrt(3) / 2;
/** From a hexagon's centre to a corner. */
const RADIUS = 1 / Math.sqrt(3);
const HEXAGON = `m0 ${-RADIUS}l.5 ${RADIUS / 2}v${RADIUS}l-.5 ${RADIUS / 2}l-.5 ${-RADIUS / 2}v${-RADIUS}z`;
/** How far the frame reaches beyond the outer cells' centres, in rows or columns. */
const FRAME = 1.15;
/** How far along each side the rounding of a sharp corner, and of a blunt one, goes. */
const SHARP = 2;
const BLUNT = 0.8;

/**
 * @param {number} column
 * @param {number} row
 */
function place(column, row) {
  return { cx: column + row / 2, cy: row * ROW_HEIGHT };
}

/**
 * @param {number} column
 * @param {number} row
 */
function pair(column, row) {
  const { cx, cy } = place(column, row);
  return `${cx} ${cy}`;
}

/**
 * One side of the frame, as a wedge from the board's centre with half a rounded corner at each end.
 * @param {number} last The last cell along the side.
 * @param {number} depth The last cell across the board.
 * @param {(along: number, across: number) => string} to Where the top side's points go.
 */
function wedge(last, depth, to) {
  const [start, end] = [-FRAME, last + FRAME];
  return [
    `M${to(last / 2, depth / 2)}L${to(start + SHARP / 4, start + SHARP / 4)}`,
    `Q${to(start + SHARP / 2, start)} ${to(start + SHARP, start)}L${to(end - BLUNT, start)}`,
    `Q${to(end - BLUNT / 2, start)} ${to(end - BLUNT / 4, start + BLUNT / 4)}z`,
  ].join("");
}

/**
 * @param {number} size The columns.
 * @param {number} height The rows.
 * @returns {Layout}
 */
export function rhombus(size, height) {
  const [right, bottom] = [size - 1, height - 1];
  const [columns, rows] = [size, height].map((count) => [...Array(count).keys()]);
  /** @param {string} point */
  const centre = (point) => {
    const [column, row] = columnAndRow(point);
    return place(column, row);
  };
  return {
    game: "hex",
    size,
    rows: rows.map((row) => columns.map((column) => pointName(column, row))),
    cellHeight: 2 * RADIUS,
    stoneRadius: 0.41,
    centre,
    guides(point) {
      const [column, row] = columnAndRow(point);
      return `M${pair(0, row)}L${pair(right, row)}M${pair(column, 0)}L${pair(column, bottom)}`;
    },
    viewBox() {
      const [x, y] = [1.5 * FRAME - SHARP / 3, FRAME * ROW_HEIGHT];
      return [-x, -y, right + bottom / 2 + 2 * x, bottom * ROW_HEIGHT + 2 * y];
    },
    backdrop(labelled) {
      const black =
        wedge(right, bottom, pair) + wedge(right, bottom, (a, b) => pair(right - a, bottom - b));
      const white =
        wedge(bottom, right, (a, b) => pair(b, a)) +
        wedge(bottom, right, (a, b) => pair(right - b, bottom - a));
      const cells = rows.flatMap((row) => columns.map((i) => `M${pair(i, row)}${HEXAGON}`));
      const scale = Math.min((Math.max(size, height) + 7) / 18, 1.15);
      const letters = columns.flatMap((i) =>
        [-0.8, bottom + 0.8].map((row) => ({ text: pointName(i, 0)[0], ...place(i, row) })),
      );
      const numbers = rows.flatMap((i) =>
        [-0.8, right + 0.8].map((column) => ({ text: String(i + 1), ...place(column, i) })),
      );
      const shown = labelled ? [...letters, ...numbers] : [];
      const labels = shown.map(({ text, cx, cy }) => caption(text, cx, cy, scale));
      return [
        svg("path", { class: "edge black", d: black }),
        svg("path", { class: "edge white", d: white }),
        svg("path", { class: "cells", d: cells.join("") }),
        svg("g", { class: "coordinates" }, ...labels),
      ];
    },
  };
}
