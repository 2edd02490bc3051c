// Rows of text in IndexedDB. `crates/app/src/store/rows/` says what they hold.

/**
 * A random number for each table, which changes with every write to it. `*` stands for the others.
 * @typedef {Record<string, number>} Revisions
 */

/** Of the stores below, and of what their rows mean. */
const VERSION = 1;
const ROWS = "rows";
const REVISIONS = "revisions";

const CAUSES = {
  storage_full: "this browser's storage is full",
  storage_refused: "this browser refuses to store anything for this site",
  storage_too_new: "this browser's storage was written by a later release",
  storage_failed: "this browser's storage has failed",
};

/** The browser would not read or write. Nothing has changed. */
export class NotStored extends Error {
  /**
   * @param {keyof CAUSES} kind
   * @param {unknown} cause
   */
  constructor(kind, cause) {
    super(`${CAUSES[kind]}, so nothing was changed (${cause})`, { cause });
    /** As the HTTP API words a refusal. */
    this.body = { error: "not_stored", message: this.message, detail: { kind } };
  }
}

export class Database {
  #name;
  /** @type {Promise<IDBDatabase> | undefined} */
  #connection;

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
  }

  /**
   * The rows with these keys and those whose keys have these prefixes, all as of one moment.
   * @param {string[]} keys
   * @param {string[]} prefixes
   */
  read(keys, prefixes) {
    return this.#transact("readonly", async (store, revisions) => {
      const ranges = prefixes.map((prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`));
      const [listed, values] = await Promise.all([
        Promise.all(ranges.map((range) => outcome(store.getAllKeys(range)))),
        Promise.all([
          ...keys.map((key) => outcome(store.get(key))),
          ...ranges.map((range) => outcome(store.getAll(range))),
        ]),
      ]);
      /** @type {(string | undefined)[]} */
      const flat = values.flat();
      const rows = new Map([...keys, ...listed.flat()].map((key, at) => [String(key), flat[at]]));
      return { rows, revisions: await revisionsIn(revisions) };
    });
  }

  /**
   * Stores all the changes or none, and resolves once they are on the disk. It stores nothing, and
   * resolves with null, if that is what `revise` makes of the revisions that it is shown.
   * @param {Map<string, string | undefined>} changes
   * @param {(found: Revisions | undefined) => Revisions | null} revise
   */
  write(changes, revise) {
    return this.#transact("readwrite", async (store, revisions) => {
      const next = revise(await revisionsIn(revisions));
      if (!next) return null;
      for (const [key, value] of changes) {
        if (value === undefined) store.delete(key);
        else store.put(value, key);
      }
      // A full storage takes deletions alone. With the revisions gone, every tab reads afresh.
      if ([...changes.values()].every((value) => value === undefined)) revisions.clear();
      else revisions.put(next, REVISIONS);
      return next;
    });
  }

  /**
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(rows: IDBObjectStore, revisions: IDBObjectStore) => Promise<T>} work
   */
  async #transact(mode, work) {
    this.#connection ??= this.#open().catch((cause) => {
      this.#connection = undefined;
      throw new NotStored(
        cause.name === "VersionError" ? "storage_too_new" : "storage_refused",
        cause,
      );
    });
    const connection = await this.#connection;
    /** @type {IDBTransaction | undefined} */
    let transaction;
    try {
      const opened = connection.transaction([ROWS, REVISIONS], mode, { durability: "strict" });
      transaction = opened;
      const ended = new Promise((resolve, reject) => {
        opened.oncomplete = resolve;
        opened.onabort = () => reject(opened.error);
      });
      const working = work(opened.objectStore(ROWS), opened.objectStore(REVISIONS));
      return (await Promise.all([working, ended]))[0];
    } catch (thrown) {
      const cause = transaction?.error ?? thrown;
      abandon(transaction);
      // A browser may drop a connection without a word, and the next one may work.
      this.#forget(connection);
      const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
      throw new NotStored(isFull ? "storage_full" : "storage_failed", cause);
    }
  }

  async #open() {
    const request = indexedDB.open(this.#name, VERSION);
    request.onupgradeneeded = () => {
      for (const store of [ROWS, REVISIONS]) request.result.createObjectStore(store);
    };
    const connection = await outcome(request);
    // The site's data is being cleared, or a later release is upgrading it.
    connection.onversionchange = connection.onclose = () => this.#forget(connection);
    return connection;
  }

  /** @param {IDBDatabase} connection */
  #forget(connection) {
    connection.close();
    this.#connection = undefined;
  }
}

/**
 * @param {IDBObjectStore} store
 * @returns {Promise<Revisions | undefined>}
 */
function revisionsIn(store) {
  return outcome(store.get(REVISIONS));
}

/**
 * Left alone, it would commit the writes that came before the one that threw.
 * @param {IDBTransaction | undefined} transaction
 */
function abandon(transaction) {
  try {
    transaction?.abort();
  } catch {
    // It has ended already.
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
