// What the analysis board draws over the stones.

import { html, svg } from "../dom.js";
import { words } from "../language.js";
import { at, caption, columnAndRow, pointName, stone } from "../views/diagram.js";
import { opposite, scoreText } from "./text.js";

/** @import { Colour } from "../types.js" */
/** @import { Layout } from "../views/diagram.js" */
/** @import { Connection, End, Knowledge, Line } from "./types.js" */

/** A line this far below the best is drawn as a poor one. */
const POOR = 0.1;
const FAINTEST_HEAT = 0.02;

/** @param {string | null} move */
export const isPoint = (move) => /^[a-z]\d+$/.test(move ?? "");

/**
 * @param {Layout} layout
 * @param {string[]} points
 * @param {string} kind
 * @param {number} r
 */
export function discs(layout, points, kind, r) {
  return points.map((point) => at(point, layout, kind, svg("circle", { r })));
}

/**
 * @param {Layout} layout
 * @param {string} point
 * @param {string} kind
 * @param {string} text
 */
export function tag(layout, point, kind, text) {
  const scale = Math.min(1, 3.2 / [...text].length);
  const disc = svg("circle", { r: layout.stoneRadius - 0.02 });
  return at(point, layout, `tag ${kind}`, disc, caption(text, 0, 0, Math.max(scale, 0.6)));
}

/**
 * A small sign on the shoulder of a stone.
 * @param {Layout} layout
 * @param {string} point
 * @param {string} kind
 * @param {string} text
 */
export function badge(layout, point, kind, text) {
  const disc = svg("circle", { r: 0.25, cx: 0.34, cy: -0.34 });
  return at(point, layout, `badge ${kind}`, disc, caption(text, 0.34, -0.34));
}

/**
 * @param {Layout} layout
 * @param {string} point
 * @param {Colour | null} colour
 * @param {boolean} aside Whether to leave the point itself to a win rate.
 */
export function branchMark(layout, point, colour, aside) {
  const offset = aside ? 0.34 : 0;
  return at(point, layout, `branch ${colour}`, svg("circle", { r: 0.15, cx: -offset, cy: offset }));
}

/**
 * @param {Layout} layout
 * @param {Line[]} lines Best first.
 * @param {string[]} unsettled The defences of which nothing is proven.
 */
export function candidates(layout, lines, unsettled) {
  const shown = lines.filter(
    ({ move }, index) => isPoint(move) && lines.findIndex((line) => line.move === move) === index,
  );
  return shown.map((line) => {
    const isPoor = line.win_rate < lines[0].win_rate - POOR;
    const kind = line === lines[0] ? "best" : isPoor ? "poor" : "fair";
    const doubt = unsettled.includes(line.move) ? " unsettled" : "";
    return tag(layout, line.move, `candidate ${kind}${doubt}`, scoreText(line, ""));
  });
}

/**
 * @param {Layout} layout
 * @param {Record<string, number>} shares
 */
export function heatMap(layout, shares) {
  const most = Math.max(...Object.values(shares));
  const warm = Object.entries(shares).filter(([, share]) => share >= most * FAINTEST_HEAT);
  return warm.map(([point, share]) => {
    const opacity = 0.85 * Math.sqrt(share / most);
    return at(point, layout, "heat", svg("circle", { r: 0.5, opacity }));
  });
}

/**
 * Numbered stones that are not there yet.
 * @param {Layout} layout
 * @param {string[]} moves
 * @param {Colour} first
 * @param {string} [opening] The only stone on the board, which a swap takes over.
 */
export function preview(layout, moves, first, opening) {
  let colour = opposite(first);
  return moves.flatMap((move, index) => {
    // After a swap of sides, the same colour is still to move.
    if (move !== "swap-sides") colour = opposite(colour);
    const point = move === "swap" ? mirrored(moves[index - 1] ?? opening ?? "") : move;
    if (!isPoint(point) || moves[index + 1] === "swap") return [];
    const number = at(point, layout, `mark on-${colour}`, caption(String(index + 1)));
    return [stone(point, layout, colour, "preview"), number];
  });
}

/**
 * Where a swap puts the first stone.
 * @param {string} point
 */
export function mirrored(point) {
  const [column, row] = columnAndRow(point);
  return pointName(row, column);
}

/**
 * @param {Layout} layout
 * @param {Knowledge} knowledge
 */
export function knowledgeMarks(layout, { connections, must_play, dead, captured }) {
  const links = spanningLinks(connections);
  const owned = Object.entries(captured);
  return [
    ...links.flatMap(({ carrier, colour }) => discs(layout, carrier, `carrier ${colour}`, 0.46)),
    ...links.map((link) => svg("path", { class: `link ${link.colour}`, d: span(layout, link) })),
    ...discs(layout, dead, "dead", 0.12),
    ...owned.flatMap(([cell, colour]) => discs(layout, [cell], `captured ${colour}`, 0.12)),
    ...discs(layout, must_play ?? [], "must-play", 0.45),
  ];
}

/** What each of those marks means, beside a sample of it. */
export function knowledgeLegend() {
  const samples = {
    link: svg("path", { d: "M-.4 0H.4" }),
    carrier: svg("circle", { r: 0.46 }),
    "must-play": svg("circle", { r: 0.42 }),
    captured: svg("circle", { r: 0.2 }),
    dead: svg("circle", { r: 0.2 }),
  };
  /** @type {Record<string, string>} */
  const meanings = words().analysis.legend;
  return Object.entries(samples).map(([kind, sample]) => {
    sample.classList.add(kind);
    const icon = svg("svg", { viewBox: "-.5 -.5 1 1", "aria-hidden": "true" }, sample);
    return html("li", {}, icon, meanings[kind]);
  });
}

/**
 * The smallest full connections that join anything new. All of them would cover the board.
 * @param {Connection[]} connections Smallest first.
 */
function spanningLinks(connections) {
  /** @type {Map<string, string>} */
  const leaders = new Map();
  /** @param {End} end */
  const leaderOf = (end) => {
    let name = end.edge ?? end.stones[0];
    for (let next = leaders.get(name); next; next = leaders.get(name)) name = next;
    return name;
  };
  return connections.filter(({ ends, key }) => {
    const [first, second] = ends.map(leaderOf);
    if (key || first === second) return false;
    leaders.set(first, second);
    return true;
  });
}

/**
 * The shortest stroke between a connection's ends.
 * @param {Layout} layout
 * @param {Connection} connection
 */
function span(layout, { ends, carrier }) {
  const [right, bottom] = [layout.size - 1, layout.rows.length - 1];
  const [from, to] = ends.map(({ stones, edge }) => {
    const shore = carrier.filter((cell) => {
      const [column, row] = columnAndRow(cell);
      return (
        edge && { top: row, bottom: bottom - row, left: column, right: right - column }[edge] === 0
      );
    });
    const places = shore.map(layout.centre);
    /** @param {"cx" | "cy"} axis */
    const mean = (axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length;
    const landing = places.length > 0 ? [{ cx: mean("cx"), cy: mean("cy") }] : [];
    return [...stones.map(layout.centre), ...landing];
  });
  const strokes = from.flatMap((a) =>
    to.map((b) => ({ a, b, length: Math.hypot(a.cx - b.cx, a.cy - b.cy) })),
  );
  const [shortest] = strokes.sort((one, other) => one.length - other.length);
  return shortest ? `M${shortest.a.cx} ${shortest.a.cy}L${shortest.b.cx} ${shortest.b.cy}` : "";
}
