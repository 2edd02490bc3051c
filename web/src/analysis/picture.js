// From a study and what the engine says of it to what the board shows.

import { words } from "../language.js";
import { recall } from "../preferences.js";
import { colourNames } from "../text.js";
import { layoutOf } from "../views/position.js";
import { defenceGroups, shownDefences } from "./defences.js";
import {
  badge,
  branchMark,
  candidates,
  discs,
  heatMap,
  isPoint,
  knowledgeMarks,
  mirrored,
  preview,
  tag,
} from "./marks.js";
import { stepAt } from "./session.js";
import { opposite, SIGNS, scoreText } from "./text.js";

/** @import { Colour } from "../types.js" */
/** @import { Picture } from "../views/board.js" */
/** @import { Layout } from "../views/diagram.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Drill } from "./drill.js" */
/** @import { Inquiry, Line, Scene, Sequence, Study } from "./types.js" */

/**
 * @param {Scene} scene
 * @param {Colour | null} hand
 * @param {(point: string) => (string | false | undefined)[]} notesOn For screen readers.
 * @returns {Picture}
 */
export function plainPicture({ position, stones, forbidden, result }, hand, notesOn = () => []) {
  const { boards, fouls, empty, moveNumber, forbidden: isForbidden } = words();
  const names = colourNames(position.game);
  const byPoint = new Map(stones.map((stone) => [stone.point, stone]));
  return {
    layout: layoutOf({ game: position.game, size: position.size ?? 0, rows: position.rows }),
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
  const { stones, to_move } = instead ? beforeLastMove(scene) : scene;
  const first = passes ? opposite(to_move) : to_move;
  const unnumbered = moves[0] === "swap" ? [] : stones.map((stone) => ({ ...stone, number: 0 }));
  const overlay = preview(picture.layout, moves, first, stones[0]?.point);
  return { ...picture, stones: unnumbered, marks: {}, line: [], overlay };
}

/**
 * @param {Scene} scene
 * @returns {Pick<Scene, "stones" | "to_move">}
 */
function beforeLastMove({ position, stones, to_move }) {
  const [last, mover] = [position.moves.split(" ").at(-1) ?? "", opposite(to_move)];
  if (last === "swap-sides") return { stones, to_move };
  if (last !== "swap")
    return { stones: isPoint(last) ? stones.slice(0, -1) : stones, to_move: mover };
  const [swapped] = stones;
  return {
    stones: [{ ...swapped, point: mirrored(swapped.point), colour: to_move }],
    to_move: mover,
  };
}

/**
 * @param {Study} study
 * @param {Engine} engine
 * @param {Colour | null} hand
 * @returns {Picture}
 */
export function studyPicture(study, engine, hand) {
  const { live, deepest, inquiry, knowledge, excluded, settings, verdicts } = engine;
  const lines = inquiry?.report ? answerLines(inquiry) : (settings.engine && deepest?.lines) || [];
  const picture = plainPicture(study.scene, hand, (point) => {
    const line = lines.find(({ move }) => move === point);
    return [
      study.labels[point],
      line && scoreText(line),
      excluded.includes(point) && words().analysis.excluded,
      knowledge?.must_play?.includes(point) && words().analysis.mustPlay,
    ];
  });
  const { layout } = picture;
  const branches = (stepAt(study, 0)?.children ?? []).filter(({ move }) => isPoint(move));
  const isCandidate = new Set(lines.map(({ move }) => move));
  const isDefences = inquiry?.question === "defences";
  const unsettled = isDefences && inquiry.report ? defenceGroups(inquiry.report).unsettled : [];
  const verdict = verdicts?.find(({ node }) => node === study.node);
  const better = verdict?.finding?.better[0];
  const underlay = [
    ...(settings.heat && live?.heat ? heatMap(layout, live.heat) : []),
    ...(knowledge ? knowledgeMarks(layout, knowledge) : []),
  ];
  const overlay = [
    ...excluded.map((point) => tag(layout, point, "excluded", "×")),
    ...(better && isPoint(better) ? discs(layout, [better], "better", 0.5) : []),
    ...candidates(layout, lines, unsettled),
    ...branches.map(({ move, colour }) =>
      branchMark(layout, move ?? "", colour, isCandidate.has(move ?? "")),
    ),
    ...(inquiry?.report ? answerMarks(layout, inquiry, study.scene) : []),
    ...Object.entries(study.labels).map(([point, text]) => {
      const under = study.scene.stones.find((stone) => stone.point === point);
      const kind = under ? `label over-${under.colour}` : "label";
      return (isCandidate.has(point) ? badge : tag)(layout, point, kind, text);
    }),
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
  if (question !== "defences") return report.lines;
  const shown = shownDefences(report);
  return report.lines.filter(({ move }) => shown.includes(move));
}

/**
 * @param {Layout} layout
 * @param {Inquiry} inquiry
 * @param {Scene} scene
 */
function answerMarks(layout, inquiry, { to_move, stones }) {
  if (inquiry.question === "why_not")
    return preview(layout, inquiry.report?.line.pv ?? [], to_move, stones[0]?.point);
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
    const [{ lines }, shown] = [inquiry.report, shownDefences(inquiry.report)];
    const unranked = shown.filter((point) => !lines.some(({ move }) => move === point));
    return discs(layout, unranked, "hint", 0.3);
  }
  return [];
}
