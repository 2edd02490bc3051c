// A typed function for each route. A refusal is thrown as a `KifuneError`.

import { KifuneError, tooLarge } from "./errors.js";
import { loadPlatform } from "./program.js";

/** @import { Answer } from "./messages.js" */
/** @import * as Schema from "./schema.js" */
/** @import { Control, Service } from "./service.js" */

/** @typedef {{signal?: AbortSignal}} Abortable */
/** @typedef {string | Blob | ArrayBuffer | ArrayBufferView<ArrayBufferLike>} FileContent */
/** @typedef {{id: string, revision: number}} Seen A game or study as it was last seen. */
/** @typedef {{track: Schema.Track, set: Schema.PuzzleSet}} Deck */
/** @typedef {{before?: string, limit?: number}} Page */
/** @typedef {{game?: number, node?: number, through?: number}} Place */
/** @typedef {"sgf" | "lib" | "psq" | "pos" | "sav" | "bdt" | "moves" | "offsets"} Format */
/** @typedef {Abortable & {language?: string}} MoveOptions `language` changes the character's. */
/**
 * @typedef {object} Exported
 * @property {Uint8Array<ArrayBuffer>} bytes
 * @property {Record<string, number>} losses What the format cannot hold, counted by kind.
 */
/**
 * @typedef {object} Selection
 * @property {Schema.GameKind} [game]
 * @property {"unfinished" | "finished" | "won" | "lost" | "drawn"} [result]
 * @property {boolean} [played]
 * @property {"created" | "moved"} [order]
 */
/**
 * @template Result
 * @template [Progress=unknown]
 * @typedef {(request: Schema.AnalysisRequest, control?: Control<Progress>) => Promise<Result>} Asker
 */
/**
 * @template Result
 * @template [Fields={}]
 * @typedef {(deck: Deck, request: Schema.PuzzleAction & Fields, options?: Abortable) => Promise<Result>} DeckAction
 */

/** @param {Service} service */
export function questions(service) {
  const { post } = routes(service, "analysis");
  /** @type {(route: string) => Asker<any, any>} */
  const asker = (route) => (request, control) => post(route, request, control);
  return {
    /** @type {Asker<Schema.Analysis, Schema.Analysis>} Finds the best moves, with their reasons. */
    analyze: asker(""),
    /** @type {Asker<Schema.WhyNot>} Shows what happens after `point`, beside the best line. */
    whyNot: asker("/why-not"),
    /** @type {Asker<Schema.Defences>} Finds the threat in gomoku, and every move that holds. */
    defences: asker("/defences"),
    /** @type {Asker<Schema.Analysis, Schema.Analysis>} Finds fifth moves, no two symmetric. */
    fifthMoves: asker("/fifth-moves"),
    /** @type {Asker<Schema.Analysis>} Finds the gomoku moves after which the game is most even. */
    balance: asker("/balance"),
    /** @type {Asker<Schema.Solution>} Proves a win in gomoku, or the winner in Hex. */
    solve: asker("/solve"),
    /** @type {Asker<Schema.Evaluation>} Shows what the network alone makes of a position. */
    evaluate: asker("/eval"),
    /** @type {Asker<Schema.Forbidden>} Lists Black's forbidden points in renju. */
    forbidden: asker("/forbidden"),
    /** @type {Asker<Schema.Connections>} Finds Hex's connections and must-play cells. */
    connections: asker("/connections"),
    /** @type {Asker<Schema.Review, {done: number, total: number}>} Judges each move of a game. */
    review: asker("/review"),
    /** @type {Asker<Schema.Answer, Schema.Answer>} Asks the `question` that the request names. */
    ask(request, control) {
      const question = request?.question ?? "lines";
      // The module is left to refuse a name that is no question.
      const route = question === "lines" ? "" : `/${String(question).replace("_", "-")}`;
      return post(QUESTION_ROUTES.test(route) ? route : "", request, control);
    },
    /** @type {(position: Schema.PositionTextRequest) => Promise<Schema.Scene>} Describes a position. */
    position: (position) => routes(service, "position").post("", position),
  };
}

const QUESTION_ROUTES =
  /^\/(why-not|defences|fifth-moves|balance|solve|eval|forbidden|connections|review)$/;

/** @param {Service} service */
export function games(service) {
  const { get, post, remove, download } = routes(service, "games");
  /** @type {(route: string, game: Seen, fields: object, options?: MoveOptions) => Promise<any>} */
  const act = (route, { id, revision }, fields, options) =>
    post(at(id, route), { ...fields, revision, language: options?.language }, options);
  /** @type {(route: string) => (game: Seen, options?: MoveOptions) => Promise<Schema.GameView>} */
  const action = (route) => (game, options) => act(route, game, {}, options);
  return {
    /** @type {(settings?: Schema.NewGame) => Promise<Schema.GameView>} */
    create: (settings) => post("", settings),
    /** @type {(id: string) => Promise<Schema.GameView>} */
    get: (id) => get(at(id)),
    /** @type {(selection?: Selection & Page) => Promise<Schema.GameList>} Latest first. */
    list: (selection) => get("", selection),
    /** @type {(game: Seen, point: string, options?: MoveOptions) => Promise<Schema.GameView>} */
    play: (game, point, options) => act("moves", game, { point }, options),
    /** Has the engine take its turn. If that is aborted, the game stays as it was. */
    reply: action("reply"),
    /**
     * Makes a choice under an opening rule. A number declares so many offers.
     * @type {(game: Seen, choice: Schema.Choice | number, options?: MoveOptions) => Promise<Schema.GameView>}
     */
    choose: (game, choice, options) =>
      act("choice", game, typeof choice === "number" ? { count: choice } : { choice }, options),
    takeBack: action("take-back"),
    /** @type {(game: Seen, options?: MoveOptions & {colour?: Schema.Side}) => Promise<Schema.GameView>} */
    resign: (game, options) => act("resign", game, { colour: options?.colour }, options),
    /** Follows a finished game with another, colours changed. */
    rematch: action("rematch"),
    /** @type {(game: Seen, options?: Abortable) => Promise<Schema.MoveCheck>} Warns of a blunder. */
    check: (game, options) => act("check", game, {}, options),
    /** @type {(id: string) => Promise<Schema.LevelAdvice>} */
    levelAdvice: (id) => get(at(id, "level")),
    /** @type {(id: string, options?: {format?: Format}) => Promise<Exported>} */
    export: (id, options) => download(at(id, "export"), options),
    /** @type {(selection?: Selection & Page) => Promise<Exported>} As one SGF file. */
    exportAll: (selection) => download("/export", selection),
    /** @type {(id: string) => Promise<void>} */
    delete: (id) => remove(at(id)),
  };
}

/** @param {Service} service */
export function studies(service) {
  const { get, post, remove, download, upload } = routes(service, "studies");
  return {
    /** @type {(study?: Schema.NewStudy) => Promise<Schema.StudyView>} */
    create: (study) => post("", study),
    /**
     * Starts a study from a game file, which is known by its content.
     * @type {(file: FileContent, options?: {title?: string, game?: Schema.GameKind, size?: number, rule?: Schema.Rule, encoding?: string, key?: string}) => Promise<Schema.StudyView>}
     */
    import: (file, options) => upload("/import", file, options),
    /** @type {(id: string, place?: Place) => Promise<Schema.StudyView>} One node, with its line. */
    get: (id, place) => get(at(id), place),
    /** @type {(page?: Page) => Promise<Schema.StudyList>} Last changed first. */
    list: (page) => get("", page),
    /** @type {(study: Seen, edits: Schema.Edit[], place?: Place) => Promise<Schema.StudyView>} */
    edit: ({ id, revision }, edits, place) => post(at(id, "edits"), { ...place, revision, edits }),
    /** @type {(study: Seen) => Promise<Schema.StudyView>} */
    undo: ({ id, revision }) => post(at(id, "undo"), { revision }),
    /** @type {(id: string, place?: Place) => Promise<Schema.KeptReview>} */
    keptReview: (id, place) => get(at(id, "review"), place),
    /** @type {(id: string, options?: {format?: Format}) => Promise<Exported>} */
    export: (id, options) => download(at(id, "export"), options),
    /** @type {(id: string) => Promise<void>} */
    delete: (id) => remove(at(id)),
  };
}

/** @param {Service} service */
export function puzzles(service) {
  const { get, post, download, upload } = routes(service, "puzzles");
  /** @type {(route: string) => DeckAction<Schema.PuzzlesView>} */
  const action = (route) => (deck, request, options) =>
    post(at(deck.track, deck.set, route), request, options);
  return {
    /** @type {(deck: Deck, options?: {today?: string}) => Promise<Schema.PuzzlesView>} */
    get: ({ track, set }, options) => get(at(track, set), options),
    /** @type {DeckAction<Schema.PuzzlesView, Schema.NextPuzzle>} */
    next: action("next"),
    /** @type {DeckAction<Schema.PuzzlesView, Schema.PuzzleMove>} */
    play: action("moves"),
    /** @type {DeckAction<Schema.PuzzlesView, Schema.PuzzleMarks>} Marks the forbidden points. */
    mark: action("marks"),
    hint: action("hint"),
    /** Gives the puzzle up. */
    solution: action("solution"),
    /** Drops the player's own puzzle, and sets the next. */
    remove: action("remove"),
    /** @type {(mistake: Schema.Mistake, options?: Abortable) => Promise<Schema.MistakeReport>} */
    addMistake: (mistake, options) => post("/mistakes", mistake, options),
    /**
     * Checks five of a file's problems, and keeps the sound ones.
     * @type {(file: FileContent, options?: Abortable & {skip?: number, rule?: Schema.Rule, today?: string}) => Promise<Schema.ImportReport>}
     */
    import: (file, { signal, ...query } = {}) => upload("/import", file, query, { signal }),
    /** @type {(deck: Deck) => Promise<Exported>} The player's own puzzles, as SGF. */
    export: ({ track, set }) => download(at(track, set, "export")),
  };
}

/** @param {Service} service */
export function book(service) {
  const { post, download, upload } = routes(service, "book");
  return {
    /** @type {(position: Schema.PositionTextRequest) => Promise<Schema.BookView>} */
    lookUp: (position) => post("", position),
    /** @type {(request: Schema.BookComment) => Promise<Schema.BookView>} */
    comment: (request) => post("/comment", request),
    /** @type {(request: Schema.BookGamesRequest) => Promise<Schema.BookGames>} */
    games: (request) => post("/games", request),
    /** @type {(number: number) => Promise<Exported>} As SGF. */
    game: (number) => download(at("games", number)),
    /** @type {(number: number, request?: Schema.BookStudy) => Promise<Schema.StudyView>} */
    study: (number, request) => post(at("games", number, "study"), request),
    /** @type {(file: FileContent, options?: {name?: string, rule?: Schema.Rule}) => Promise<Schema.BookImport>} */
    import: (file, options) => upload("/import", file, options),
  };
}

/** @param {Service} service */
export function backup(service) {
  const { download, upload } = routes(service, "backup");
  return {
    /** @type {() => Promise<Exported>} All that is stored, as one file. */
    export: () => download(""),
    /** @type {(file: FileContent) => Promise<Schema.RestoreReport>} Adds what a backup holds. */
    import: (file) => upload("", file),
  };
}

/** The service's limit. Encoding far more than that, only to be refused, would take minutes. */
const MOST_CHARACTER_BYTES = 16 << 20;

/** @param {Record<string, FileContent>} files */
function checkSize(files) {
  const { size } = new Blob(/** @type {Blob[]} */ (Object.values(files)));
  if (size > MOST_CHARACTER_BYTES) throw tooLarge(MOST_CHARACTER_BYTES);
}

/** @param {Service} service */
export function characters(service) {
  const { get, post, remove } = routes(service, "characters");
  /** @param {Record<string, FileContent>} files */
  const addFiles = async (files) => {
    checkSize(files);
    const encoded = Object.entries(files).map(async ([name, file]) => [name, await base64(file)]);
    return post("", { files: Object.fromEntries(await Promise.all(encoded)) });
  };
  return {
    /** @type {() => Promise<Schema.CharacterList>} */
    list: () => get(""),
    /** @type {(id?: string) => Promise<Schema.CharacterView>} With no id, the default one. */
    get: (id) => (id === undefined ? routes(service, "character").get("") : get(at(id))),
    /**
     * Takes the address of a character file, whose pictures are fetched from beside it, or the
     * files by name. It replaces an added character with the same id.
     * @type {(source: string | URL | Record<string, FileContent>) => Promise<Schema.CharacterView>}
     */
    async add(source) {
      if (typeof source !== "string" && !(source instanceof URL)) return addFiles(source);
      const platform = await loadPlatform();
      const address = typeof source === "string" ? platform.resolve(source) : source;
      const name = decodeURIComponent(address.pathname.split("/").at(-1) ?? "");
      /** @type {Record<string, FileContent>} */
      const files = { [name]: await platform.read(address) };
      return addFiles(files).catch(async (error) => {
        if (error.detail?.kind !== "missing_pictures") throw error;
        for (const path of error.detail.files.split("\n")) {
          const picture = new URL(`.${at(...path.split("/"))}`, address);
          files[path] = await platform.readPicture(picture, new URL(".", address));
          checkSize(files);
        }
        return addFiles(files);
      });
    },
    /** @type {(id: string) => Promise<void>} Its games stay. */
    remove: (id) => remove(at(id)),
  };
}

/** @param {(string | number)[]} segments */
function at(...segments) {
  return segments.map((segment) => `/${encodeURIComponent(segment)}`).join("");
}

/**
 * The ways to call the routes under `/api/${root}`.
 * @param {Service} service
 * @param {string} root
 */
function routes(service, root) {
  /** @type {(method: string, path: string, query?: object, content?: FileContent, control?: Control<any>) => Promise<Answer>} */
  const send = async (method, path, query, content, control) => {
    const given = Object.entries(query ?? {}).filter(([, value]) => (value ?? null) !== null);
    const address = `/api/${root}${path}?${new URLSearchParams(given)}`;
    return service.send({ method, path: address, body: await bytesOf(content ?? "") }, control);
  };
  return {
    /** @type {(path: string, query?: object) => Promise<any>} */
    get: async (path, query) => readJson(await send("GET", path, query)),
    /** @type {(path: string, body?: object, control?: Control<any>) => Promise<any>} */
    post: async (path, body, control) =>
      readJson(await send("POST", path, {}, JSON.stringify(body, keepNumbers), control)),
    /** @type {(path: string, file: FileContent, query?: object, options?: Abortable) => Promise<any>} */
    upload: async (path, file, query, options) =>
      readJson(await send("POST", path, query, file, options)),
    /** @type {(path: string, query?: object) => Promise<Exported>} */
    async download(path, query) {
      const { bytes, headers } = accepted(await send("GET", path, query));
      return { bytes, losses: JSON.parse(headers["kifune-losses"] ?? "{}") };
    },
    /** @type {(path: string) => Promise<void>} */
    async remove(path) {
      accepted(await send("DELETE", path));
    },
  };
}

/**
 * JSON would turn NaN and Infinity into null, which asks for the default. As words they are refused.
 * @param {string} _key
 * @param {unknown} value
 */
function keepNumbers(_key, value) {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

/** @param {FileContent} content */
async function bytesOf(content) {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return new Uint8Array(await new Blob([/** @type {Blob} */ (content)]).arrayBuffer());
}

/** @param {FileContent} content */
async function base64(content) {
  return btoa(Array.from(await bytesOf(content), (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {Answer} answer */
export function readJson(answer) {
  return parse(accepted(answer));
}

/** @param {Answer} answer */
function accepted(answer) {
  if (answer.status >= 400) throw new KifuneError(answer.status, parse(answer));
  return answer;
}

/** @param {Answer} answer */
function parse({ bytes }) {
  return JSON.parse(new TextDecoder().decode(bytes));
}
