// An opening rule on the game screen: its zone, its offers, its controls and its words.

import { find, findAll, html, onPress, svg } from "../dom.js";
import { words } from "../language.js";
import { characterName, colourName, hasEngine, nearColour } from "../text.js";
import { at, caption, columnAndRow, stone } from "./diagram.js";

/** @import { Layout } from "./diagram.js" */
/** @import { Choice, Game } from "../types.js" */
/** @typedef {Game["decisions"][number]} Decided */
/** @typedef {NonNullable<NonNullable<Game["turn"]>["zone"]>} Zone */

/** Under these, a choice is made only to take a colour; under the others, also to pass a task on. */
const SWAP_RULES = ["swap", "swap2"];

/**
 * @param {ParentNode} root
 * @param {(choice: Choice) => void} choose
 * @param {(count: number) => void} declare
 */
export function wireOpening(root, choose, declare) {
  for (const button of findAll("[data-choice]", root)) {
    onPress(button, () => choose(/** @type {Choice} */ (button.dataset.choice)));
  }
  onPress(find("#declare", HTMLElement, root), () =>
    declare(Number(find("#count", HTMLSelectElement, root).value)),
  );
}

/**
 * Shows the buttons of a person's choice or count, and tells whether there are any.
 * @param {ParentNode} root
 * @param {Game} game
 */
export function drawOpeningButtons(root, game) {
  const turn = game.turn?.engine === false ? game.turn : null;
  const { labels, opening } = words();
  for (const button of findAll("[data-choice]", root)) {
    const choice = turn?.choices.find((open) => open === button.dataset.choice);
    button.hidden = !choice;
    if (choice !== "black" && choice !== "white") continue;
    const verb = choice === turn?.player ? opening.keep : opening.swap;
    const plain = choice === "black" ? labels.takeBlack : labels.takeWhite;
    button.textContent = isSwapRule(game) ? plain : verb(colourName(game, choice));
  }
  const [select, most] = [find("#count", HTMLSelectElement, root), turn?.most_offers ?? 0];
  select.hidden = most === 0;
  find("#declare", HTMLElement, root).hidden = most === 0;
  if (select.length !== most) {
    const counts = Array.from({ length: most }, (_, index) => String(index + 1));
    select.replaceChildren(...counts.map((count) => html("option", {}, count)));
  }
  return most > 0 || Boolean(turn?.choices.length);
}

/** @param {Game} game */
function isSwapRule(game) {
  return SWAP_RULES.includes(game.settings.opening);
}

/**
 * Why the opening rule does not allow `point` now, if it does not.
 * @param {Game} game
 * @param {string} point
 */
export function objection({ turn, offers, moves, settings }, point) {
  const { opening } = words();
  if (turn?.task === "pick") return offers.includes(point) ? "" : opening.notOffered(point);
  if (turn?.task === "offer" && offers.includes(point)) return opening.offered(point);
  if (turn?.symmetric[point]) return opening.symmetric(point, turn.symmetric[point]);
  if (!turn?.zone) return "";
  const centre = (settings.size - 1) / 2;
  const reach = Math.max(...columnAndRow(point).map((line) => Math.abs(line - centre)));
  const isInside = 2 * reach + 1 <= turn.zone.side;
  return isInside === turn.zone.outside ? opening.goes(moves.length + 1, zoneText(turn.zone)) : "";
}

/** @param {Zone} zone */
function zoneText({ side, outside }) {
  const { centre, within, beyond } = words().opening;
  return side === 1 ? centre : (outside ? beyond : within)(side);
}

/**
 * What the person must do, or what hangs on the choice.
 * @param {Game} game
 */
export function instruction(game) {
  const { turn, moves, offer_count } = game;
  const [{ opening }, number] = [words(), moves.length + 1];
  if (!turn || turn.engine) return "";
  if (turn.zone) return opening.goes(number, zoneText(turn.zone));
  if (turn.task === "declare") return opening.aboutCount;
  if (turn.task === "offer") return opening.aboutOffers;
  if (turn.task === "pick") return opening.aboutPick;
  if (!turn.after_choice) return "";
  const { player, task, zone } = turn.after_choice;
  const colour = colourName(game, player);
  const next =
    task === "offer"
      ? opening.nextOffers(colour, offer_count ?? 0)
      : opening.nextStone(colour, number, zone ? zoneText(zone) : opening.anywhere);
  return turn.choices.includes("offer_ten") ? `${next} ${opening.orTen}` : next;
}

/**
 * What to draw under and over the stones.
 * @param {Game["turn"]} turn Null while looking back.
 * @param {Layout} layout
 * @param {string[]} offers
 */
export function openingPicture(turn, layout, offers) {
  const mirrored = Object.keys(turn?.symmetric ?? {});
  const drawn = offers.map((point, index) => {
    const offer = stone(point, layout, "black", "offer");
    offer.append(caption(String.fromCharCode(65 + index)));
    return offer;
  });
  return {
    underlay: [
      ...(turn?.zone ? shade(layout, turn.zone) : []),
      ...mirrored.map((point) => at(point, layout, "mirrored", svg("circle", { r: 0.2 }))),
    ],
    overlay: drawn,
  };
}

/**
 * Dims the points that are out of bounds, and outlines the square.
 * @param {Layout} layout
 * @param {Zone} zone
 */
function shade({ size }, { side, outside }) {
  /** @param {number} width */
  const square = (width) => {
    const corner = (size - 1 - width) / 2;
    return `M${corner} ${corner}h${width}v${width}h${-width}z`;
  };
  return [
    svg("path", { class: "barred", d: outside ? square(side) : square(size) + square(side) }),
    svg("path", { class: "zone", "data-side": side, d: square(side) }),
  ];
}

/**
 * Every decision so far, each with the number of stones that it left on the board.
 * @param {Game} game
 */
export function decisionTexts(game) {
  return game.decisions.map((decided) => {
    const { name, engine } = game.players[decided.player];
    const isYou = game.settings.level !== null && !engine;
    const who = name || (engine ? characterName(game) : words().seats[decided.by_opener ? 0 : 1]);
    return {
      ply: decided.ply,
      text: words().chose(isYou ? words().you : who, deed(game, decided)),
    };
  });
}

/**
 * @param {Game} game
 * @param {Decided} decided
 */
function deed(game, { step, colour, points }) {
  const [{ deeds }, name] = [words().opening, colourName(game, colour)];
  if (step === "swap" || step === "keep") return deeds[isSwapRule(game) ? "take" : step](name);
  if (step === "declare") return deeds.declare(game.offer_count ?? 0);
  if (step === "offer" || step === "pick") return deeds[step](points.join(", "));
  return step === "add_two" ? deeds.add_two : deeds.offer_ten;
}

/**
 * The last decision and the colour that it gives, until a person has moved on from it.
 * @param {Game} game
 */
export function decisionNews(game) {
  const [last, text] = [game.decisions.at(-1), decisionTexts(game).at(-1)?.text];
  if (!last || !text) return "";
  if (!["swap", "keep", "pick"].includes(last.step)) return text;
  if (game.moves.slice(last.ply).some((move) => !game.players[move.colour].engine)) return "";
  if (!hasEngine(game)) return text;
  return `${text} ${words().youPlay(colourName(game, nearColour(game)))}`;
}
