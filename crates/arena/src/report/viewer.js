/**
 * A colour (0 is Black), a stone or swap, and past the opening, who played it in how many µs.
 * @typedef {[number, string, [number, number] | null]} Ply
 * @typedef {{title: string, names: string[], detail: string, plies: Ply[]}} Game
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {{rules: {game: string, size: string}, games: Game[]}} */
const { rules, games } = JSON.parse(element("data").textContent ?? "");
const [width, height] = rules.size.split("x").map(Number);
const isHex = rules.game === "hex";
const [board, chooser, slider] = ["board", "game", "ply"].map(element);
const FILLS = ["#161616", "#fff"];

/**
 * Hex has row 1 at the top, and gomoku at the bottom.
 * @param {number} column
 * @param {number} row
 */
function place(column, row) {
  return isHex ? [column + row / 2, (row * Math.sqrt(3)) / 2] : [column, height - 1 - row];
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function draw(name, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, String(value));
  shape.textContent = text;
  board.append(shape);
}

/**
 * @param {number[]} from
 * @param {number[]} to
 */
function line([x1, y1], [x2, y2], stroke = "#7a6840", thickness = 0.03) {
  draw("line", { x1, y1, x2, y2, stroke, "stroke-width": thickness });
}

/** @param {number[]} centre */
function hexagon([x, y]) {
  const corners = [1, 3, 5, 7, 9, 11].map((sixth) => (sixth * Math.PI) / 6);
  const points = corners.map((a) => [
    x + Math.cos(a) / Math.sqrt(3),
    y + Math.sin(a) / Math.sqrt(3),
  ]);
  draw("polygon", { points: points.join(" "), fill: "none", stroke: "#7a6840" });
}

function drawGrid() {
  const labelsAt = isHex ? -1.3 : -0.9;
  for (let column = 0; column < width; column++) {
    const [x, y] = place(column, labelsAt);
    draw("text", { x, y }, String.fromCharCode(97 + column));
    if (!isHex) line(place(column, 0), place(column, height - 1));
  }
  for (let row = 0; row < height; row++) {
    const [x, y] = place(labelsAt, row);
    draw("text", { x, y }, String(row + 1));
    if (!isHex) line(place(0, row), place(width - 1, row));
    for (let column = 0; isHex && column < width; column++) hexagon(place(column, row));
  }
  if (!isHex) return;
  const [near, right, bottom] = [-0.8, width - 0.2, height - 0.2];
  for (const row of [near, bottom]) line(place(near, row), place(right, row), FILLS[0], 0.14);
  for (const x of [near, right]) line(place(x, near), place(x, bottom), FILLS[1], 0.14);
}

/** @param {Ply[]} plies */
function stonesAfter(plies) {
  /** @type {{column: number, row: number, colour: number, number: number}[]} */
  const stones = [];
  for (const [index, [colour, text]] of plies.entries()) {
    const [column, row] = [text.charCodeAt(0) - 97, Number(text.slice(1)) - 1];
    if (text === "swap-pieces") {
      stones[0] = { column: stones[0].row, row: stones[0].column, colour, number: index + 1 };
    } else if (row >= 0) {
      stones.push({ column, row, colour, number: index + 1 });
    }
  }
  return stones;
}

function show() {
  const game = games[Number(chooser.value)];
  const plies = game.plies.slice(0, Number(slider.value));
  board.replaceChildren();
  drawGrid();
  for (const { column, row, colour, number } of stonesAfter(plies)) {
    const [x, y] = place(column, row);
    const isLast = number === plies.length;
    const edge = { stroke: isLast ? "#d55e00" : "#333", "stroke-width": isLast ? 0.12 : 0.03 };
    draw("circle", { cx: x, cy: y, r: 0.43, fill: FILLS[colour], ...edge });
    draw("text", { x, y, fill: FILLS[1 - colour] }, String(number));
  }
  const [, text, by] = plies.at(-1) ?? [];
  const source = by ? `by ${game.names[by[0]]} in ${by[1] / 1000} ms` : "from the opening";
  const last = text ? `: ${text}, ${source}` : "";
  const detail = plies.length === game.plies.length ? game.detail : "";
  element("status").textContent = `Move ${plies.length} of ${game.plies.length}${last}. ${detail}`;
}

function choose() {
  slider.max = String(games[Number(chooser.value)].plies.length);
  slider.value = slider.max;
  show();
}

/** @param {number} moves */
function step(moves) {
  slider.stepUp(moves);
  show();
}

const [farX, farY] = isHex ? place(width, height) : [width - 1, height];
board.setAttribute(
  "viewBox",
  isHex ? `-2 -1.6 ${farX + 2.2} ${farY + 1.8}` : `-1.4 -0.8 ${farX + 2.2} ${farY + 1.2}`,
);
chooser.append(...games.map((game, index) => new Option(game.title, String(index))));
chooser.addEventListener("change", choose);
slider.addEventListener("input", show);
element("back").addEventListener("click", () => step(-1));
element("next").addEventListener("click", () => step(1));
document.addEventListener("keydown", (event) => {
  const moves = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (moves && event.target !== slider && event.target !== chooser) step(moves);
});
choose();
