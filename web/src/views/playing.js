// What every view of a game in play has: the app's screen, and the npm package's element.
// `past` is the number of moves shown while looking back, or null for the game as it stands.

import { find, onPress, setUsable } from "../dom.js";
import { words } from "../language.js";
import {
  characterName,
  colourName,
  moveText,
  nearColour,
  pointText,
  rulesText,
  statusText,
} from "../text.js";
import { announce } from "./announcer.js";
import {
  decisionNews,
  drawOpeningButtons,
  instruction,
  objection,
  openingPicture,
  wireOpening,
} from "./opening.js";
import { layoutOf, stonesAfter } from "./position.js";

/** @import { Session } from "../session.js" */
/** @import { SpeechQueue } from "../timers.js" */
/** @import { Game, Pose } from "../types.js" */
/** @import { Picture } from "./board.js" */

/**
 * The stone that a person may place now.
 * @param {Session} session
 * @param {number | null} past
 */
export function hand(session, past = null) {
  const turn = past === null && session.awaitsPerson && session.game?.turn;
  return turn && turn.task !== "choose" && turn.task !== "declare" ? turn.stone : null;
}

/**
 * @param {Session} session
 * @param {number | null} past
 */
export function maySwap(session, past) {
  return hand(session, past) !== null && session.game?.turn?.can_swap === true;
}

/**
 * The hint, if it is for the position shown.
 * @param {Session} session
 * @param {number | null} past
 */
function shownHint({ hint, sending }, past) {
  return past === null && !sending && hint !== "wanted" ? hint : null;
}

/** @param {string} text Japanese input gives full-width letters and digits. */
export function typedPoint(text) {
  return text.normalize("NFKC").replace(/\s/g, "").toLowerCase();
}

/**
 * Why no stone may go on `point`, if none may.
 * @param {Game} game
 * @param {string} point
 */
export function refusal(game, point) {
  const foul = game.forbidden[point];
  if (foul) return words().forbidden(words().fouls[foul]);
  const stones = stonesAfter(game.moves, game.settings.start);
  if (stones.some((stone) => stone.point === point)) return words().taken(point);
  return objection(game, point);
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {number | null} past
 * @param {boolean} numbered
 * @returns {Picture & {overlay: SVGElement[]}}
 */
export function boardPicture(session, game, past, numbered) {
  const [isLive, ply, hint] = [past === null, past ?? game.moves.length, shownHint(session, past)];
  const sending = isLive && session.queued !== "take-back" && session.sending;
  const isOffer = game.turn?.task === "offer";
  const sent =
    sending && game.turn && !isOffer ? [{ point: sending, colour: game.turn.stone }] : [];
  const stones = stonesAfter([...game.moves.slice(0, ply), ...sent], game.settings.start);
  // Offers come off once one of them has become the fifth stone.
  const offers =
    stones.length === 4 ? [...game.offers, ...(sending && isOffer ? [sending] : [])] : [];
  const layout = layoutOf(game.settings);
  const byPoint = new Map(stones.map((stone) => [stone.point, stone]));
  const forbidden = isLive && !sending ? game.forbidden : {};
  const hinted = hint?.best;
  const concerned = (isLive ? hint : game.moves[ply - 1])?.stones ?? [];
  const { fouls, empty, boards, moveNumber, forbidden: isForbidden } = words();
  return {
    ...openingPicture(isLive ? game.turn : null, layout, offers),
    layout,
    stones,
    numbered,
    marks: {
      forbidden: Object.keys(forbidden),
      ring: concerned.filter((point) => point !== hinted),
      hint: hinted && hinted !== "swap" ? [hinted] : [],
    },
    line: (isLive && game.result?.line) || [],
    hand: hand(session, past),
    allows: (point) => !objection(game, point),
    label: boards[game.settings.game],
    describe(point) {
      const stone = byPoint.get(point);
      if (stone?.number === 0) return `${point}, ${colourName(game, stone.colour)}`;
      if (offers.includes(point)) return `${point}, ${words().opening.offer}`;
      if (stone) return `${point}, ${colourName(game, stone.colour)}, ${moveNumber(stone.number)}`;
      return `${point}, ${forbidden[point] ? isForbidden(fouls[forbidden[point]]) : empty}`;
    },
  };
}

/**
 * Whose turn it is, what to do, and a word about the last move. It gives the first of these.
 * @param {ParentNode} root
 * @param {Session} session
 * @param {Game} game
 * @param {number | null} past
 * @param {string} notice A passing word about the last thing tried.
 */
export function drawPrompt(root, session, game, past, notice) {
  const [isLive, ply] = [past === null, past ?? game.moves.length];
  const [hint, last] = [shownHint(session, past), game.moves[ply - 1]];
  const [{ queued, isStalled }, news] = [session, isLive && decisionNews(game)];
  const status = isStalled ? words().stalled(characterName(game)) : statusText(game);
  const hintText =
    hint && `${words().hintAt(pointText(hint.best))}: ${words().reasons[hint.reason]}`;
  const detail =
    (queued && words().queued[queued]) ||
    notice ||
    hintText ||
    (isLive && game.result && words().causes[game.result.cause]) ||
    (isLive && session.hint === "wanted" && words().seekingHint) ||
    news ||
    (last ? moveText(game, last) : rulesText(game.settings));
  const line = find("#detail", HTMLElement, root);
  if (detail === hintText && detail !== line.textContent) announce(detail, undefined, root);
  const pastStatus = ply > 0 ? words().moveNumber(ply) : words().start;
  find("#status", HTMLElement, root).textContent = isLive ? status : pastStatus;
  find("#instruction", HTMLElement, root).textContent = isLive ? instruction(game) : "";
  line.textContent = detail;
  line.className = notice || detail === news ? "notice" : hint ? "hinting" : "";
  return status;
}

/**
 * @param {ParentNode} root
 * @param {Session} session
 * @param {() => void} beforeHint
 */
export function wireControls(root, session, beforeHint) {
  /** @param {string} id */
  const control = (id) => find(id, HTMLElement, root);
  onPress(control("#hint"), () => {
    beforeHint();
    session.askHint();
  });
  onPress(control("#swap"), () => session.swap());
  onPress(control("#take-back"), () => session.takeBack());
  onPress(control("#retry"), () => session.refresh());
  wireOpening(
    root,
    (choice) => session.choose(choice),
    (count) => session.declare(count),
  );
}

/**
 * @param {ParentNode} root
 * @param {Session} session
 * @param {Game} game
 * @param {number | null} past
 */
export function drawControls(root, session, game, past) {
  /** @param {string} id */
  const control = (id) => find(id, HTMLElement, root);
  const hasChoices = drawOpeningButtons(root, game);
  const offersSwap = game.turn?.engine === false && game.turn.can_swap;
  const { isStalled, isMoving, queued } = session;
  control("#choices").hidden = !hasChoices && !offersSwap && !isStalled;
  control("#retry").hidden = !isStalled;
  control("#swap").hidden = !offersSwap;
  control("#in-play").hidden = game.result !== null;
  control("#after-play").hidden = game.result === null;
  setUsable(control("#swap"), maySwap(session, past));
  setUsable(control("#hint"), hand(session, past) !== null && game.turn?.task === "move");
  setUsable(control("#take-back"), (game.can_take_back || isMoving) && !queued);
}

/**
 * Has the character say what is new.
 * @param {SpeechQueue} speech
 * @param {Game} game
 * @param {Game | null} before
 */
export function speakChanges(speech, game, before) {
  const fresh = game.remarks.filter((remark) => remark.ply === game.moves.length);
  if (before && game.moves.length >= before.moves.length) {
    speech.moveOn();
    speech.say(game.remarks.slice(before.remarks.length), restingPose(game));
  } else {
    speech.hold(game.result ? fresh.at(-1) : undefined, restingPose(game));
    if (!before && !game.result) speech.say(fresh, restingPose(game));
  }
}

/**
 * @param {Game} game
 * @returns {Pose}
 */
export function restingPose(game) {
  if (game.turn) return game.turn.engine ? "thinking" : "idle";
  if (!game.result?.winner) return "idle";
  return game.result.winner === nearColour(game) ? "sad" : "happy";
}
