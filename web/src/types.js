// The page's names for the API's types, which `scripts/schema.py` generates.

/** @import * as Schema from "./schema.js" */

/** @typedef {Schema.GameKind} GameKind */
/** @typedef {Schema.Side} Colour */
/** @typedef {Schema.Choice} Choice */
/** @typedef {string} Pose */
/** @typedef {Schema.CharacterView} CharacterView */
/** @typedef {Schema.Reason} Reason */
/** @typedef {Schema.Rule} Rule */
/** @typedef {Schema.Level} Level */
/** @typedef {Schema.Foul} Foul */
/** @typedef {Schema.TimeControl} TimeControl */
/** @typedef {Schema.Player} Player */
/** @typedef {Schema.StoneView} Stone */
/** @typedef {Schema.RemarkView} Remark */
/** @typedef {Schema.Ending} Ending */
/** @typedef {Schema.Played} Played */
/** @typedef {Schema.Settings} Settings */
/** @typedef {Schema.TurnView} Turn */
/** @typedef {Schema.GameSummary} Summary */
/** @typedef {Schema.GameView} Game */
/** @typedef {Schema.Analysis} Report */
/** @typedef {Pick<Game, keyof Game & keyof Summary>} Heading What a game and its summary share. */

export {};
