// Words about where data is kept. The other languages are checked against the type of this one.

export const storage = {
  labels: {
    yourData: "Your data",
    backupNote:
      "A backup holds your games, studies, puzzle progress, book and characters. Importing one adds to what is here, and removes nothing.",
    exportBackup: "Export a backup",
    importBackup: "Import a backup…",
    exposed: "The browser may clear it when space is short, or after a long absence.",
    protect: "Ask it not to",
    reload: "Reload",
    loading: "Loading the engine…",
  },
  places: {
    server: "Your data is kept on the server that this page comes from.",
    browser: "Your data is kept in this browser alone. Clearing this site’s data deletes it.",
    nowhere:
      "This browser refuses to store anything. All that you do is lost when you close or reload this page, unless you export a backup under Games.",
  },
  offline: {
    unavailable: "Kifune cannot work offline here. That needs HTTPS, and a browser that stores it.",
    preparing: "Kifune is being stored for use offline…",
    gomoku:
      "Gomoku, renju and caro work offline. Hex does not yet: play it once, or come back, while you are online.",
    all: "Every game works offline.",
  },
  updated: "A new version is ready.",
  declined: "The browser has declined. Installing Kifune as an app may change its mind.",
  working: "Working…",
  /** @type {(name: string) => string} */
  exported: (name) => `${name} has gone to your browser’s downloads.`,
  /** @type {(name: string, cause: string) => string} */
  refused: (name, cause) => `Cannot import ${name}: ${cause}`,
  tooLarge: "It is over 256 MiB.",
  /** @type {(counts: string) => string} */
  added: (counts) => `Added or brought up to date: ${counts}`,
  counts: {
    games: "games",
    studies: "studies",
    puzzles: "puzzles",
    ratings: "ratings",
    book_positions: "book positions",
    book_games: "book games",
    characters: "characters",
  },
  nothingNew: "Nothing needed adding.",
  /** @type {(count: number) => string} */
  copies: (count) => `Kept twice, because they differ from the ones here: ${count}.`,
  ratingsLeftOut: "A puzzle rating here has results that the file lacks, so it stays as it is.",
};
