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
 * @param {number} last
 * @param {(along: number, across: number) => string} to Where the top side's points go.
 */
function wedge(last, to) {
  const [start, end] = [-FRAME, last + FRAME];
  return [
    `M${to(last / 2, last / 2)}L${to(start + SHARP / 4, start + SHARP / 4)}`,
    `Q${to(start + SHARP / 2, start)} ${to(start + SHARP, start)}L${to(end - BLUNT, start)}`,
    `Q${to(end - BLUNT / 2, start)} ${to(end - BLUNT / 4, start + BLUNT / 4)}z`,
  ].join("");
}

/**
 * @param {number} size
 * @returns {Layout}
 */
export function rhombus(size) {
  const last = size - 1;
  const indices = [...Array(size).keys()];
  /** @param {string} point */
  const centre = (point) => {
    const [column, row] = columnAndRow(point);
    return place(column, row);
  };
  return {
    game: "hex",
    size,
    rows: indices.map((row) => indices.map((column) => pointName(column, row))),
    cellHeight: 2 * RADIUS,
    stoneRadius: 0.41,
    centre,
    guides(point) {
      const [column, row] = columnAndRow(point);
      return `M${pair(0, row)}L${pair(last, row)}M${pair(column, 0)}L${pair(column, last)}`;
    },
    viewBox() {
      const [x, y] = [1.5 * FRAME - SHARP / 3, FRAME * ROW_HEIGHT];
      return [-x, -y, 1.5 * last + 2 * x, last * ROW_HEIGHT + 2 * y];
    },
    backdrop(labelled) {
      const black = wedge(last, pair) + wedge(last, (a, b) => pair(last - a, last - b));
      const white =
        wedge(last, (a, b) => pair(b, a)) + wedge(last, (a, b) => pair(last - b, last - a));
      const cells = indices.flatMap((row) => indices.map((i) => `M${pair(i, row)}${HEXAGON}`));
      const scale = Math.min((size + 7) / 18, 1.15);
      const labels = (labelled ? indices : []).flatMap((i) =>
        [-0.8, last + 0.8].flatMap((outside) => {
          const [letter, number] = [place(i, outside), place(outside, i)];
          return [
            caption(pointName(i, 0)[0], letter.cx, letter.cy, scale),
            caption(String(i + 1), number.cx, number.cy, scale),
          ];
        }),
      );
      return [
        svg("path", { class: "edge black", d: black }),
        svg("path", { class: "edge white", d: white }),
        svg("path", { class: "cells", d: cells.join("") }),
        svg("g", { class: "coordinates" }, ...labels),
      ];
    },
  };
}
