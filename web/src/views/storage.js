// Where the player's data is kept, and the backup that carries all of it as one file.

import { ApiError } from "../api.js";
import { today } from "../coach/today.js";
import { ask, find, html, onPress, save, setUsable } from "../dom.js";
import { words } from "../language.js";
import { Offline } from "../offline.js";
import { IS_STATIC } from "../place.js";
import { errorText } from "../text.js";

/** @import { Api } from "../api.js" */
/** @import { RestoreReport } from "../schema.js" */

const MAX_BACKUP_BYTES = 256 << 20;
const NEVER = new AbortController().signal;

export class StorageView {
  #dialog = find("#storage", HTMLDialogElement);
  #offline = new Offline();
  #api;
  /** @type {"server" | "browser" | "nowhere"} */
  #place = IS_STATIC ? "browser" : "server";
  /** Moves to a new version of the site, once there is one. @type {(() => void) | null} */
  #update = null;
  /** @type {() => string[]} */
  #outcome = () => [];
  #isBusy = false;

  /**
   * @param {Api} api
   * @param {() => void} onRestored
   */
  constructor(api, onRestored) {
    this.#api = api;
    const input = find("#backup-file", HTMLInputElement);
    onPress(find("#to-storage"), () => {
      if (!this.#isBusy) this.#outcome = () => [];
      this.draw();
      ask(this.#dialog);
    });
    onPress(find("#export-backup"), () => this.#work(() => this.#export()));
    onPress(find("#import-backup"), () => input.click());
    input.addEventListener("change", () => {
      const [file] = input.files ?? [];
      input.value = "";
      if (file) this.#work(() => this.#import(file).finally(onRestored), file.name);
    });
    onPress(find("#protect"), async () => {
      if (!(await navigator.storage.persist())) this.#outcome = () => [words().storage.declined];
      this.draw();
    });
    onPress(find("#update"), () => this.#update?.());
  }

  /** Best left until the first screen is up, whose files it then need not fetch again. */
  prepareOffline() {
    if (!IS_STATIC) return;
    /** @param {() => void} update */
    const offer = (update) => {
      this.#update = update;
    };
    this.#offline.start(() => this.draw(), offer);
  }

  /** The browser stores nothing, so all that follows lasts only as long as the page. */
  setRefused() {
    this.#place = "nowhere";
    this.draw();
  }

  draw() {
    const { places, updated } = words().storage;
    const notice = this.#place === "nowhere" ? places.nowhere : this.#update && updated;
    find("#site-notice").hidden = !notice;
    find("#site-notice span").textContent = notice;
    find("#update").hidden = notice !== updated;
    find("#storage-place").textContent = places[this.#place];
    find("#backup-outcome").replaceChildren(...this.#outcome().map((line) => html("p", {}, line)));
    for (const id of ["#export-backup", "#import-backup"]) setUsable(find(id), !this.#isBusy);
    if (IS_STATIC) this.#drawBrowser();
  }

  async #drawBrowser() {
    const isExposed = this.#place === "browser" && (await navigator.storage?.persisted()) === false;
    const readiness = await this.#offline.readiness();
    find("#exposure").hidden = !isExposed;
    find("#offline").hidden = false;
    find("#offline").dataset.ready = readiness;
    find("#offline").textContent = words().storage.offline[readiness];
  }

  /**
   * @param {() => Promise<() => string[]>} job
   * @param {string} [name] Of the file that a refusal is about.
   */
  async #work(job, name) {
    [this.#isBusy, this.#outcome] = [true, () => [words().storage.working]];
    this.draw();
    try {
      this.#outcome = await job();
    } catch (error) {
      // The browser may fail to read a file that was picked.
      const cause = () => (error instanceof ApiError ? errorText(error) : String(error));
      this.#outcome = () => [name ? words().storage.refused(name, cause()) : cause()];
    }
    this.#isBusy = false;
    this.draw();
  }

  async #export() {
    const name = `kifune-backup-${today()}.json`;
    save((await this.#api.send("GET", "backup", NEVER)).value, name);
    return () => [words().storage.exported(name)];
  }

  /** @param {File} file */
  async #import(file) {
    if (file.size > MAX_BACKUP_BYTES) {
      return () => [words().storage.refused(file.name, words().storage.tooLarge)];
    }
    const { value } = await this.#api.send("POST", "backup", NEVER, await file.arrayBuffer());
    return () => reportLines(value);
  }
}

/** @param {RestoreReport} report */
function reportLines(report) {
  const { added, counts, nothingNew, copies, ratingsLeftOut } = words().storage;
  const parts = Object.entries(counts).flatMap(([name, label]) => {
    const count = report[/** @type {keyof RestoreReport} */ (name)];
    return count > 0 ? [`${label} ${count}`] : [];
  });
  return [
    parts.length > 0 ? added(parts.join(" · ")) : nothingNew,
    ...(report.copies > 0 ? [copies(report.copies)] : []),
    ...(report.ratings_left_out > 0 ? [ratingsLeftOut] : []),
  ];
}
