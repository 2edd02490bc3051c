// The characters that can be played against.

import { ApiError } from "./api.js";

/** @import { Api } from "./api.js" */
/** @import { CharacterList, CharacterSummary, CharacterView } from "./schema.js" */

/** For requests that no navigation ends. */
const NEVER = new AbortController().signal;

export class Cast {
  /** @type {CharacterSummary[]} */
  all = [];
  default = "";
  /** It is told the id of a character that has just been added here. @type {(id?: string) => void} */
  onChange = () => {};
  #api;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
  }

  /** @param {string} [added] */
  async refresh(added) {
    /** @type {CharacterList} */
    const list = await this.#api.request("characters", NEVER);
    const isSame = JSON.stringify(list.characters) === JSON.stringify(this.all);
    [this.all, this.default] = [list.characters, list.default];
    if (added || !isSame) this.onChange(added);
  }

  /**
   * One that is gone has no name and no pictures.
   * @param {string} id
   * @param {AbortSignal} signal
   * @returns {Promise<CharacterView>}
   */
  async load(id, signal) {
    try {
      return await this.#api.request(`characters/${encodeURIComponent(id)}`, signal);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "not_found")) throw error;
      return { id, names: {}, poses: [], pictures: {}, removable: false };
    }
  }

  /** @param {File[]} chosen A character file and its pictures. */
  async add(chosen) {
    const files = await Promise.all(chosen.map(async (file) => [file.name, await base64(file)]));
    const body = new TextEncoder().encode(JSON.stringify({ files: Object.fromEntries(files) }));
    // As bytes, it may take as long as an upload does.
    const { value } = await this.#api.send("POST", "characters", NEVER, body.buffer);
    await this.refresh(value.id);
  }

  /** @param {string} id */
  async remove(id) {
    try {
      await this.#api.send("DELETE", `characters/${id}`, NEVER);
    } finally {
      await this.refresh();
    }
  }
}

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new ApiError({ error: "bad_file", message: `${reader.error}` }));
    reader.readAsDataURL(file);
  });
}
