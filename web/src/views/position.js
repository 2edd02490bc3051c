// From the service's settings and moves to what a board shows.

import { rhombus } from "./rhombus.js";
import { square } from "./square.js";

/** @import { Colour, GameKind, Settings, Stone } from "../types.js" */

/** @param {{game: GameKind, size: number, rows?: number | null}} settings */
export function layoutOf({ game, size, rows }) {
  return game === "hex" ? rhombus(size, rows ?? size) : square(size);
}

/**
 * The stones that a line of moves leaves on the board.
 * @param {{point: string, colour: Colour, swapped_to?: string}[]} moves
 * @param {Settings["start"]} start
 */
export function stonesAfter(moves, start) {
  /** @type {Stone[]} */
  let stones = /** @type {const} */ (["black", "white"]).flatMap((colour) =>
    (start?.[colour] ?? []).map((point) => ({ point, colour, number: 0 })),
  );
  for (const [index, { point, colour, swapped_to }] of moves.entries()) {
    const number = index + 1;
    if (swapped_to) stones = [{ point: swapped_to, colour, number }];
    else if (point !== "pass") stones.push({ point, colour, number });
  }
  return stones;
}

/**
 * A game as it stands, as a request for an analysis has it.
 * @param {{settings: Settings, moves: {point: string}[]}} game
 */
export function positionOf({ settings: { game, rule, size, opening, start }, moves }) {
  const setUp = start && {
    black: start.black.join(" "),
    white: start.white.join(" "),
    to_move: start.to_move,
  };
  return { game, rule, size, opening, ...setUp, moves: moves.map((move) => move.point).join(" ") };
}
