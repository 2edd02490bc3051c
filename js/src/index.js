// The package's entry. `docs/javascript.md` describes it.

import { questions } from "./api.js";
import { createEngine } from "./engine.js";
import { Service } from "./service.js";

export { KifuneError } from "./errors.js";
export { createEngine };

/** @typedef {import("./engine.js").Engine} Engine */
/** @typedef {import("./engine.js").EngineOptions} EngineOptions */
/** @typedef {import("./api.js").Exported} Exported */

// These share one engine, which starts with the first question.
export const {
  analyze,
  whyNot,
  defences,
  fifthMoves,
  balance,
  solve,
  evaluate,
  forbidden,
  connections,
  review,
  ask,
  position,
} = questions(new Service({}));
