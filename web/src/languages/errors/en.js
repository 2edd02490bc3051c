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
    no_such_game: () => "That game is not kept here.",
    no_such_study: () => "That study is not kept here.",
    storage_full: () =>
      "Not saved: this browser’s storage is full. Under Games, export a backup and delete some games, or free some disk space.",
    storage_refused: () => "Not saved: this browser refuses to store anything.",
    storage_failed: () => "Not saved: this browser’s storage has failed. Try again, or reload.",
    storage_too_new: () => "A newer version of Kifune has used this browser’s storage. Reload.",
    hex_not_loaded: () =>
      "Hex’s engine is not on this device yet. Connect and try again; after that it works offline.",
  },
  places: {},
};
