// What the module stores, as rows of text whose keys start with a table's name and a slash.
//
// The module cannot wait, and IndexedDB cannot answer at once. So a call runs on the rows that are
// in memory. If it asks for another, that is fetched and the call runs again. Its writes are stored
// only if no other tab has written meanwhile to a table that it used; otherwise it runs again too.

import { Database } from "./database.js";

export { NotStored } from "./database.js";

/** @import { Revisions } from "./database.js" */

/**
 * @typedef {object} Table
 * @property {Map<string, string | undefined>} rows Undefined for one that is known to be absent.
 * @property {string[]} prefixes Every row whose key starts with one of these is in `rows`.
 * @property {number} [revision] Unset until something has been fetched.
 */

/** A call that keeps missing rows of one table, or misses very many, gets the whole table. */
const MOST_ROUNDS = 2;
const MOST_KEYS = 500;
/** One that has lost this much time to repeats, such as an import, gets every table. */
const MOST_LOST_MS = 500;

/** @param {string} key */
const tableOf = (key) => key.slice(0, key.indexOf("/") + 1);

/**
 * @param {Revisions} revisions
 * @param {string} table
 */
const revisionOf = (revisions, table) => revisions[table] ?? revisions["*"];

export class Rows {
  #database;
  /** @type {Map<string, Table>} */
  #tables = new Map();
  /** Set while a table that is not in `#tables` is known to be empty. @type {Revisions | undefined} */
  #whole;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #attempt = new Attempt();

  /** @param {string} [name] That of an IndexedDB database. Without one, nothing outlasts this. */
  constructor(name) {
    this.#database = name === undefined ? undefined : new Database(name);
    this.#whole = this.#database ? undefined : {};
  }

  /** @param {string} key */
  get(key) {
    if (this.#attempt.written.has(key)) return this.#attempt.written.get(key);
    const { rows, prefixes } = this.#use(key);
    if (rows.has(key) || prefixes.some((known) => key.startsWith(known))) return rows.get(key);
    this.#attempt.missedKeys.add(key);
    throw "the row has not been fetched";
  }

  /**
   * The keys that start with `prefix`.
   * @param {string} prefix
   */
  list(prefix) {
    const { rows, prefixes } = this.#use(prefix);
    if (!prefixes.some((known) => prefix.startsWith(known))) {
      this.#attempt.missedPrefixes.add(prefix);
      throw "the rows have not been fetched";
    }
    const keys = [...rows.keys(), ...this.#attempt.written.keys()];
    const fitting = new Set(keys.filter((key) => key.startsWith(prefix)));
    return [...fitting].filter((key) => this.get(key) !== undefined);
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  put(key, value) {
    this.#attempt.written.set(key, value);
  }

  /** @param {string} key */
  delete(key) {
    this.#attempt.written.set(key, undefined);
  }

  /**
   * Runs `call`, perhaps several times, and resolves once the writes of its last run are stored.
   * @template T
   * @param {() => T} call
   * @param {() => void} onDropped Called when writes that `call` has made are given up.
   * @returns {Promise<T>}
   */
  run(call, onDropped) {
    const result = this.#queue.then(() => this.#insist(call, onDropped));
    this.#queue = result.catch(() => {});
    return result;
  }

  /**
   * @template T
   * @param {() => T} call
   * @param {() => void} onDropped
   */
  async #insist(call, onDropped) {
    // Where the database has no revisions, what is fetched holds for this call alone.
    const unrevised = { "*": Math.random() };
    /** @type {Map<string, number>} */
    const rounds = new Map();
    for (let lostMs = 0; ; ) {
      this.#attempt = new Attempt();
      const [attempt, start] = [this.#attempt, performance.now()];
      try {
        const result = call();
        // The first run may also have compiled code and unpacked tables.
        if (rounds.size > 0) lostMs += performance.now() - start;
        if (!attempt.hasMissed && (await this.#commit(attempt, unrevised))) {
          attempt.written.clear();
          return result;
        }
      } finally {
        if (attempt.written.size > 0) onDropped();
      }
      if (lostMs > MOST_LOST_MS) await this.#fetch([], [""], unrevised);
      else if (attempt.hasMissed) await this.#fetch(...attempt.wanted(rounds), unrevised);
    }
  }

  /**
   * Whether the attempt has seen the rows as they are. If it has, its writes are now stored.
   * @param {Attempt} attempt
   * @param {Revisions} unrevised
   */
  async #commit({ used, written }, unrevised) {
    /** @param {Revisions} [found] */
    const revise = (found = unrevised) => {
      this.#dropStale(found);
      if (![...used].every((name) => this.#tables.has(name))) return null;
      const changed = [...new Set([...written.keys()].map(tableOf))];
      return { ...found, ...Object.fromEntries(changed.map((name) => [name, Math.random()])) };
    };
    /** @type {Revisions | null} */
    let revisions = {};
    if (this.#database && written.size > 0) revisions = await this.#database.write(written, revise);
    else if (this.#database && used.size > 0) {
      revisions = revise((await this.#database.read([], [])).revisions);
    }
    if (!revisions) return false;
    for (const [key, value] of written) {
      const table = this.#table(key);
      table.revision = revisionOf(revisions, tableOf(key));
      if (value === undefined) table.rows.delete(key);
      else table.rows.set(key, value);
    }
    return true;
  }

  /**
   * @param {string[]} keys
   * @param {string[]} prefixes The empty one stands for every table.
   * @param {Revisions} unrevised
   */
  async #fetch(keys, prefixes, unrevised) {
    const database = /** @type {Database} */ (this.#database);
    const { rows, revisions = unrevised } = await database.read(keys, prefixes);
    this.#dropStale(revisions);
    /** @param {string} key */
    const fetched = (key) =>
      Object.assign(this.#table(key), { revision: revisionOf(revisions, tableOf(key)) });
    if (prefixes.includes("")) [this.#tables, this.#whole] = [new Map(), revisions];
    else for (const prefix of prefixes) fetched(prefix).prefixes.push(prefix);
    for (const [key, value] of rows) fetched(key).rows.set(key, value);
  }

  /** @param {Revisions} revisions */
  #dropStale(revisions) {
    if (JSON.stringify(this.#whole) !== JSON.stringify(revisions)) this.#whole = undefined;
    for (const [name, { revision }] of this.#tables) {
      if (revision !== revisionOf(revisions, name)) this.#tables.delete(name);
    }
  }

  /** @param {string} key */
  #use(key) {
    this.#attempt.used.add(tableOf(key));
    return this.#table(key);
  }

  /** @param {string} key */
  #table(key) {
    const name = tableOf(key);
    const table = this.#tables.get(name) ?? {
      rows: new Map(),
      prefixes: this.#whole ? [name] : [],
      revision: this.#whole && revisionOf(this.#whole, name),
    };
    this.#tables.set(name, table);
    return table;
  }
}

/** What one run of a call has read, missed and written. */
class Attempt {
  /** The names of tables. @type {Set<string>} */
  used = new Set();
  /** Undefined for a deleted row. @type {Map<string, string | undefined>} */
  written = new Map();
  /** @type {Set<string>} */
  missedKeys = new Set();
  /** @type {Set<string>} */
  missedPrefixes = new Set();

  get hasMissed() {
    return this.missedKeys.size + this.missedPrefixes.size > 0;
  }

  /**
   * The keys and the prefixes to fetch.
   * @param {Map<string, number>} rounds How often the call has missed each table so far.
   * @returns {[string[], string[]]}
   */
  wanted(rounds) {
    const tables = [...new Set([...this.missedKeys, ...this.missedPrefixes].map(tableOf))];
    const isGreedy = this.missedKeys.size > MOST_KEYS;
    const whole = tables.filter((name) => isGreedy || (rounds.get(name) ?? 0) >= MOST_ROUNDS);
    for (const name of tables) rounds.set(name, (rounds.get(name) ?? 0) + 1);
    /** @param {Set<string>} missed */
    const apart = (missed) => [...missed].filter((key) => !whole.includes(tableOf(key)));
    return [apart(this.missedKeys), [...apart(this.missedPrefixes), ...whole]];
  }
}
