// From the service's settings and moves to what a board shows.

import { rhombus } from "./rhombus.js";
import { square } from "./square.js";

/** @import { Colour, GameKind, Stone } from "../types.js" */

/** @param {{game: GameKind, size: number}} settings */
export function layoutOf({ game, size }) {
  return game === "hex" ? rhombus(size) : square(size);
}

/**
 * The stones that a line of moves leaves on the board.
 * @param {{point: string, colour: Colour, swapped_to?: string}[]} moves
 */
export function stonesAfter(moves) {
  /** @type {Stone[]} */
  let stones = [];
  for (const [index, { point, colour, swapped_to }] of moves.entries()) {
    const number = index + 1;
    if (swapped_to) stones = [{ point: swapped_to, colour, number }];
    else if (point !== "pass") stones.push({ point, colour, number });
  }
  return stones;
}
