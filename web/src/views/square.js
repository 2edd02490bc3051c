// Gomoku's board: a grid of lines, with row 1 at the bottom.

import { svg } from "../dom.js";
import { caption, columnAndRow, pointName } from "./diagram.js";

/** @import { Layout } from "./diagram.js" */

/** @param {number} size */
function starPoints(size) {
  const inset = size >= 13 ? 3 : 2;
  const lines = size >= 9 ? [inset, size - 1 - inset] : [];
  const corners = lines.flatMap((cx) => lines.map((cy) => ({ cx, cy })));
  return size % 2 ? [...corners, { cx: (size - 1) / 2, cy: (size - 1) / 2 }] : corners;
}

/**
 * @param {number} size
 * @returns {Layout}
 */
export function square(size) {
  const last = size - 1;
  const indices = [...Array(size).keys()];
  /** @param {string} point */
  const centre = (point) => {
    const [column, row] = columnAndRow(point);
    return { cx: column, cy: last - row };
  };
  return {
    game: "gomoku",
    size,
    rows: indices.toReversed().map((row) => indices.map((column) => pointName(column, row))),
    cellHeight: 1,
    stoneRadius: 0.46,
    centre,
    guides(point) {
      const { cx, cy } = centre(point);
      return `M0 ${cy}H${last}M${cx} 0V${last}`;
    },
    viewBox(labelled) {
      const margin = labelled ? 1.05 : 0.7;
      return [-margin, -margin, last + 2 * margin, last + 2 * margin];
    },
    backdrop(labelled) {
      // A small board has large units, which the coordinates need not fill.
      const scale = Math.min((size + 3) / 18, 1.15);
      const labels = (labelled ? indices : []).flatMap((i) => [
        caption(pointName(i, 0)[0], i, last + 0.72, scale),
        caption(String(i + 1), -0.74, last - i, scale),
      ]);
      const d = indices.map((i) => `M0 ${i}H${last}M${i} 0V${last}`).join("");
      return [
        svg("path", { class: "lines", d }),
        svg("rect", { class: "frame", width: last, height: last }),
        ...starPoints(size).map((star) => svg("circle", { class: "star", r: 0.09, ...star })),
        svg("g", { class: "coordinates" }, ...labels),
      ];
    },
  };
}
