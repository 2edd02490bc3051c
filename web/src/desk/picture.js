// From a study and what the engine says of it to what the board shows.

import { words } from "../language.js";
import { colourNames } from "../phrases.js";
import { recall } from "../preferences.js";
import { layoutOf } from "../views/position.js";
import {
  badge,
  branchMark,
  candidates,
  discs,
  heatMap,
  isPoint,
  knowledgeMarks,
  preview,
  tag,
} from "./marks.js";
import { stepAt } from "./notebook.js";
import { opposite, SIGNS, scoreText } from "./wording.js";

/** @import { Colour } from "../types.js" */
/** @import { Picture } from "../views/board.js" */
/** @import { Layout } from "../views/diagram.js" */
/** @import { Adviser } from "./adviser.js" */
/** @import { Drill } from "./drill.js" */
/** @import { Inquiry, Line, Scene, Sequence, Study } from "./types.js" */

/**
 * @param {Scene} scene
 * @param {Colour | null} hand
 * @param {(point: string) => (string | false | undefined)[]} notesOn For screen readers.
 * @returns {Picture}
 */
function plainPicture({ position, stones, forbidden, result }, hand, notesOn = () => []) {
  const { boards, fouls, empty, moveNumber, forbidden: isForbidden } = words();
  const names = colourNames(position.game);
  const byPoint = new Map(stones.map((stone) => [stone.point, stone]));
  return {
    layout: layoutOf(position),
    stones,
    numbered: recall("numbers") === "true",
    marks: { forbidden: Object.keys(forbidden) },
    line: result?.line ?? [],
    hand,
    label: boards[position.game],
    describe(point) {
      const [stone, foul] = [byPoint.get(point), forbidden[point]];
      const content = stone
        ? [names[stone.colour], stone.number > 0 && moveNumber(stone.number)]
        : [foul ? isForbidden(fouls[foul]) : empty];
      return [point, ...content, ...notesOn(point)].filter(Boolean).join(", ");
    },
  };
}

/** @param {Drill} drill */
export function drillPicture({ scene, busy, hint, colour }) {
  const picture = plainPicture(scene, busy || scene.result ? null : colour);
  return { ...picture, marks: { ...picture.marks, hint: hint && isPoint(hint) ? [hint] : [] } };
}

/**
 * @param {Scene} scene
 * @param {Sequence} sequence
 */
export function previewPicture(scene, { moves, instead, passes }) {
  const picture = plainPicture(scene, null);
  const first = instead || passes ? opposite(scene.to_move) : scene.to_move;
  // A swap moves a stone, which a preview cannot show.
  const shown = moves.includes("swap") ? [] : moves;
  const stones =
    instead && !scene.position.moves.endsWith("pass") ? scene.stones.slice(0, -1) : scene.stones;
  const unnumbered = stones.map((stone) => ({ ...stone, number: 0 }));
  const overlay = preview(picture.layout, shown, first);
  return { ...picture, stones: unnumbered, marks: {}, line: [], overlay };
}

/**
 * @param {Study} study
 * @param {Adviser} adviser
 * @param {Colour | null} hand
 * @returns {Picture}
 */
export function studyPicture(study, adviser, hand) {
  const { live, inquiry, knowledge, excluded, settings, verdicts } = adviser;
  const lines = inquiry?.report ? answerLines(inquiry) : (settings.engine && live?.lines) || [];
  const picture = plainPicture(study.scene, hand, (point) => {
    const line = lines.find(({ move }) => move === point);
    return [
      study.labels[point],
      line && scoreText(line),
      excluded.includes(point) && words().desk.excluded,
      knowledge?.must_play?.includes(point) && words().desk.mustPlay,
    ];
  });
  const { layout } = picture;
  const branches = (stepAt(study, 0)?.children ?? []).filter(({ move }) => isPoint(move));
  const isCandidate = new Set(lines.map(({ move }) => move));
  const verdict = verdicts?.find(({ node }) => node === study.node);
  const better = verdict?.finding?.better.move;
  const underlay = [
    ...(settings.heat && live?.heat ? heatMap(layout, live.heat) : []),
    ...(knowledge ? knowledgeMarks(layout, knowledge) : []),
  ];
  const overlay = [
    ...excluded.map((point) => tag(layout, point, "excluded", "×")),
    ...(better && isPoint(better) ? discs(layout, [better], "better", 0.5) : []),
    ...candidates(layout, lines),
    ...branches.map(({ move, colour }) =>
      branchMark(layout, move ?? "", colour, isCandidate.has(move ?? "")),
    ),
    ...(inquiry?.report ? answerMarks(layout, inquiry, study.scene) : []),
    ...Object.entries(study.labels).map(([point, text]) =>
      (isCandidate.has(point) ? badge : tag)(layout, point, "label", text),
    ),
    ...(verdict?.finding && isPoint(verdict.move)
      ? [badge(layout, verdict.move, verdict.finding.mark, SIGNS[verdict.finding.mark])]
      : []),
  ];
  return { ...picture, underlay, overlay };
}

/**
 * The lines of an answer whose first moves get a win rate on the board.
 * @param {Inquiry} inquiry
 * @returns {Line[]}
 */
function answerLines({ question, report }) {
  if (!report || question === "why_not" || question === "solve") return [];
  if (question === "balance") return report.lines.slice(0, 1);
  return question === "defences"
    ? report.lines.filter(({ move }) => report.holding.includes(move))
    : report.lines;
}

/**
 * @param {Layout} layout
 * @param {Inquiry} inquiry
 * @param {Scene} scene
 */
function answerMarks(layout, inquiry, { to_move }) {
  if (inquiry.question === "why_not")
    return preview(layout, inquiry.report?.line.pv ?? [], to_move);
  if (inquiry.question === "solve" && inquiry.report) {
    const { line, carrier, winner } = inquiry.report;
    return [
      ...discs(layout, carrier, `carrier ${winner}`, 0.46),
      ...preview(layout, line, to_move),
    ];
  }
  if (inquiry.question === "balance" && inquiry.stones === 2) {
    return preview(layout, inquiry.report?.lines[0].pv.slice(0, 2) ?? [], to_move);
  }
  if (inquiry.question === "defences" && inquiry.report) {
    const { holding, lines } = inquiry.report;
    const unranked = holding.filter((point) => !lines.some(({ move }) => move === point));
    return discs(layout, unranked, "hint", 0.3);
  }
  return [];
}
