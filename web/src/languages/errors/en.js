// The service's messages are English, so only those that a person would word otherwise are here.

/**
 * @typedef {object} Errors
 * @property {Record<string, string>} codes By a refusal's `error`.
 * @property {Record<string, (detail: Record<string, string>) => string>} kinds By its `detail.kind`.
 * @property {Record<string, (number: string) => string>} places In the order in which they are said.
 */

/** @type {Errors} */
export const errors = {
  codes: {},
  kinds: {
    no_such_character: () => "That character is not installed.",
    missing_pictures: ({ files }) => `Choose its pictures together with it: ${files}`,
    no_such_game: () => "That game is not on this server.",
    no_such_study: () => "That study is not on this server.",
  },
  places: {},
};
