// A chat bot that plays gomoku, and talks. Type a point such as h8, or "undo", or "resign".
// Run `npm install` on Kifune's tarball in this folder, and then `node node_bot.mjs`.

import { createInterface } from "node:readline";
import { createEngine, KifuneError } from "kifune";

const { games } = createEngine();
let game = await games.create({ level: "club", seed: 1 });

/** Says the lines that the game has gained since `before`. */
function speak(before) {
  for (const { pose, text } of game.remarks.slice(before)) console.log(`[${pose}] ${text}`);
}

speak(0);
for await (const line of createInterface(process.stdin)) {
  const [message, heard] = [line.trim(), game.remarks.length];
  try {
    if (message === "undo") game = await games.takeBack(game);
    else if (message === "resign") game = await games.resign(game);
    else game = await games.play(game, message);
    if (!game.result && game.turn.engine) {
      game = await games.reply(game);
      const { point, reason } = game.moves.at(-1);
      console.log(`I play ${point} (${reason}).`);
    }
  } catch (error) {
    if (!(error instanceof KifuneError)) throw error;
    console.log(error.message);
  }
  speak(heard);
  if (game.result) break;
}
if (game.result) console.log(`The winner is ${game.result.winner ?? "nobody"}.`);
process.stdin.destroy();
