// The files that a game has written or deleted, kept in the browser from one visit to the next.

/** @typedef {{ path: string, contents: Uint8Array<ArrayBuffer> | null }} Saved */

const STORE = "files";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function settled(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Saves {
  #database;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  /** Games in different folders of one site keep apart. @param {string} game */
  static async open(game) {
    const request = indexedDB.open(`sombre ${new URL(".", location.href).pathname} ${game}`);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    return new Saves(await settled(request));
  }

  /** @returns {Promise<Saved[]>} */
  all() {
    return settled(this.#database.transaction(STORE).objectStore(STORE).getAll());
  }

  /** @param {string} path @param {Saved["contents"]} contents Null for a deletion. */
  put(path, contents) {
    const transaction = this.#database.transaction(STORE, "readwrite");
    transaction.onabort = () => reportError(new Error(`${path} could not be saved: ${transaction.error?.message}`));
    transaction.objectStore(STORE).put({ path, contents }, path.toLowerCase().replace(/\/$/, ""));
    transaction.commit();
  }
}
