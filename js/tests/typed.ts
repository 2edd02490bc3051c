// A user's TypeScript, which `node.test.js` compiles and runs against the installed package.

import type { Analysis, Engine, GameView } from "kifune";
import * as kifune from "kifune";

function check(holds: unknown): void {
  if (!holds) throw new Error("an answer is wrong");
}

const asked = { moves: "h8 h9 i8 i9", nodes: 500 };
const analysis: Analysis = await kifune.analyze(asked, { onProgress: (now) => check(now.best) });
check(analysis.lines[0].pv[0] === analysis.best);
check((await kifune.whyNot({ ...asked, point: "a1" })).line.pv[0] === "a1");
check("lines" in (await kifune.ask({ ...asked, question: "fifth_moves" })));
check((await kifune.review(asked, { onProgress: ({ done }) => check(done < 5) })).moves.length);
check((await kifune.position({ moves: "h8" })).position.moves);
const { defences, fifthMoves, balance, solve } = kifune;
await Promise.all([defences, fifthMoves, balance, solve].map((question) => question(asked)));
await Promise.all([kifune.evaluate({}), kifune.forbidden({}), kifune.connections({ game: "hex" })]);

const engine: Engine = kifune.createEngine({ workers: 1 });
const { games, studies, puzzles, book } = engine;

let game: GameView = await games.create({ opponent: "person", opening: "swap2" });
for (const point of ["h8", "h9", "a1"]) game = await games.play(game, point);
check((await games.choose(game, game.turn?.choices[0] ?? 0)).choices.length === 1);
game = await games.play(await games.create({ level: "beginner" }), "h8", { language: "ko" });
check((await games.check(game)).warning === null);
game = await games.resign(await games.takeBack(await games.reply(game)));
await games.levelAdvice(game.id);
check((await games.rematch(game)).id !== game.id);
check((await games.list({ result: "lost", before: undefined })).games.length === 1);
check((await games.export(game.id, { format: "sgf" })).bytes.length > 0);
const { bytes } = await games.exportAll({ played: true });
await games.delete(game.id);

let study = await studies.import(new Blob([bytes]), { title: "a & b" });
study = await studies.undo(await studies.edit(study, [{ type: "play", node: 0, moves: "c3" }]));
check((await studies.get(study.id, { node: 1 })).title === "a & b");
check((await studies.keptReview(study.id)).report === null);
check(Object.keys((await studies.export(study.id, { format: "moves" })).losses).length > 0);
await studies.delete((await studies.create()).id);
check((await studies.list()).studies.length === 1);

await book.import("h8h9i9\n", { name: "games.txt" });
await book.comment({ position: {}, comment: "Empty." });
check((await book.lookUp({ moves: "h8" })).moves.length > 0);
const [{ number }] = (await book.games({ position: {} })).games;
await Promise.all([book.game(number), book.study(number)]);

const rated = { track: "renju", set: "rated" } as const;
await puzzles.next(rated, { revision: 0, kind: "forbidden", seed: 1 });
await puzzles.mark(rated, { revision: 1, points: [] });
const own = { track: "gomoku", set: "mistakes" } as const;
await puzzles.addMistake({ position: { moves: "h8 a1 i8 a3 j8 a5 o15" }, cause: "misses_win" });
await puzzles.next(own, { revision: 0 });
await puzzles.hint(own, { revision: 1 });
await puzzles.play(own, { revision: 2, point: "o1" });
await puzzles.solution(own, { revision: 3 });
check((await puzzles.import((await puzzles.export(own)).bytes, { skip: 0 })).total === 1);
await puzzles.remove(own, { revision: (await puzzles.get(own)).revision });
check((await engine.backup.import((await engine.backup.export()).bytes)) !== null);
const mo = await engine.characters.add("mo/mo.toml");
check((await engine.characters.get(mo.id)).pictures.idle.startsWith("data:image/svg+xml"));
await engine.characters.remove(mo.id);
check((await engine.characters.list()).default === (await engine.characters.get()).id);
await games.create({ clock: { initial_ms: 60_000 } });
check((await engine.fetch("api/health")).ok);
console.log("done");

export function mistakes(): unknown[] {
  return [
    // @ts-expect-error: there is no such rule
    kifune.analyze({ rule: "chess" }),
    // @ts-expect-error: an analysis has no such field
    analysis.bestMove,
    // @ts-expect-error: a move needs the game, for its revision
    games.play(game.id, "h8"),
    // @ts-expect-error: a try needs its point
    puzzles.play(own, { revision: 0 }),
  ];
}
