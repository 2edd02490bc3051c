// Getting positions in and out: a new board, files, pasted text, saved studies, exports and links.

import { ApiError } from "../api.js";
import { ask, find, findAll, html, onPress } from "../dom.js";
import { language, words } from "../language.js";
import { errorText } from "../text.js";
import { announce } from "../views/announcer.js";
import { linkTo, newKey } from "./link.js";

/** @import { Api } from "../api.js" */
/** @import { Position, Study, StudySummary, Words } from "./types.js" */
/** @typedef {Pick<Position, "game" | "rule" | "size"> & {rows?: number | null}} Shape */

const MAX_FILE_BYTES = 32 << 20;
const PAGE = 50;
const NEVER = new AbortController().signal;
/** The board of a first visit, and of a file that names none. */
export const FIRST_BOARD = /** @type {const} */ ({ game: "gomoku", rule: "renju", size: 15 });

/** @param {Shape} board */
export function boardText({ game, rule, size, rows }) {
  return `${rule ? words().rules[rule] : words().gameNames[game]} ${size}×${rows ?? size}`;
}

export class Files {
  #api;
  #current;
  #onError;
  #download = "";

  /**
   * @param {Api} api
   * @param {() => Promise<Study | undefined>} current The study shown, once its edits are stored.
   * @param {(error: unknown) => void} onError
   */
  constructor(api, current, onError) {
    this.#api = api;
    this.#current = current;
    this.#onError = onError;
    onPress(find("#new-board"), () => this.#askBoard());
    onPress(find("#open"), () => this.#askOpen().catch(onError));
    onPress(find("#export"), () => this.#askExport());
    onPress(find("#share"), () => this.#share());
    const picker = find("#file", HTMLInputElement);
    picker.addEventListener("change", () => {
      this.#openFiles([...(picker.files ?? [])]);
      picker.value = "";
    });
    addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#openFiles([...event.dataTransfer.files]);
    });
    addEventListener("paste", ({ target, clipboardData }) => {
      const isTyping = target instanceof Element && target.closest("input, textarea, dialog");
      if (isTyping || find("#analysis").hidden || !clipboardData) return;
      if (clipboardData.files.length > 0) this.#openFiles([...clipboardData.files]);
      else this.#openText(clipboardData.getData("text"));
    });
  }

  /** @returns {Promise<Shape>} */
  async #board() {
    return (await this.#current())?.scene.position ?? FIRST_BOARD;
  }

  async #askBoard() {
    const [kind, size, rows] = ["kind", "side", "rows"].map((name) =>
      find(`#board-setup [name=${name}]`, HTMLSelectElement),
    );
    const kinds = Object.entries({ ...words().rules, hex: words().gameNames.hex });
    kind.replaceChildren(...kinds.map(([value, text]) => html("option", { value }, text)));
    /** Each size names its rows, which in Hex may be chosen apart. */
    const nameSizes = () => {
      for (const option of size.options) {
        const height = option.selected && kind.value === "hex" ? rows.value : option.value;
        option.text = `${option.value} × ${height}`;
      }
    };
    const heights = Array.from({ length: 18 }, (_, index) => index + 2);
    rows.replaceChildren(...heights.map((n) => html("option", { value: n }, String(n))));
    rows.onchange = nameSizes;
    size.onchange = () => {
      rows.value = size.value;
      nameSizes();
    };
    kind.onchange = () => {
      const [largest, usual] = kind.value === "hex" ? [19, 11] : [22, 15];
      const sides = Array.from({ length: largest - 4 }, (_, index) => index + 5);
      size.replaceChildren(...sides.map((n) => html("option", { value: n })));
      size.value = String(usual);
      size.dispatchEvent(new Event("change"));
      find("#rows-option").hidden = kind.value !== "hex";
    };
    const board = await this.#board();
    kind.value = board.rule ?? "hex";
    kind.dispatchEvent(new Event("change"));
    size.value = String(Math.max(board.size ?? 0, 5));
    rows.value = String(board.rows ?? size.value);
    nameSizes();
    if (!(await ask(find("#board-setup", HTMLDialogElement)))) return;
    const choice = kind.value === "hex" ? "game=hex" : `rule=${kind.value}`;
    const shape = kind.value === "hex" && rows.value !== size.value ? `&rows=${rows.value}` : "";
    location.hash = `#/board?${choice}&size=${size.value}${shape}`;
  }

  async #askOpen() {
    await this.#current();
    find("#studies").replaceChildren();
    const answer = ask(find("#opener", HTMLDialogElement));
    await this.#listStudies();
    if (await answer) await this.#openText(find("#pasted", HTMLTextAreaElement).value);
  }

  /** @param {string} [before] */
  async #listStudies(before) {
    /** @type {{studies: StudySummary[]}} */
    const { studies } = await this.#api.request(
      `studies?limit=${PAGE}${before ? `&before=${before}` : ""}`,
      NEVER,
    );
    find("#studies").append(...studies.map((study) => this.#studyRow(study)));
    find("#no-studies").hidden = find("#studies").children.length > 0;
    find("#older-studies").hidden = studies.length < PAGE;
    find("#older-studies").onclick = () =>
      this.#listStudies(findAll("#studies li").at(-1)?.dataset.id).catch(this.#onError);
  }

  /** @param {StudySummary} study */
  #studyRow(study) {
    const { analysis, labels } = words();
    const date = new Date(study.updated_ms).toLocaleDateString(language(), { dateStyle: "medium" });
    const link = html(
      "a",
      { href: `#/studies/${study.id}` },
      html("bdi", {}, study.title || study.moves.join(" ") || labels.untitled),
      html("small", {}, `${boardText(study)} · ${date}`),
    );
    link.addEventListener("click", () => find("#opener", HTMLDialogElement).close());
    const remove = html("button", { type: "button", class: "quiet" }, analysis.deleteStudy);
    const row = html("li", { "data-id": study.id }, link, remove);
    const removeForGood = async () => {
      await this.#api.send("DELETE", `studies/${study.id}`, NEVER);
      row.remove();
      if ((await this.#current())?.id === study.id) location.hash = linkTo(FIRST_BOARD);
    };
    onPress(remove, () => {
      if (remove.classList.contains("danger")) removeForGood().catch(this.#onError);
      remove.classList.add("danger");
      remove.textContent = analysis.reallyDelete;
    });
    return row;
  }

  /** @param {string} text A link, a move string, or the text of a file. */
  async #openText(text) {
    const link = text.trim().match(/^\S*(#\/(board\?|studies\/)\S*)$/)?.[1];
    if (link) location.hash = link;
    else if (text.trim()) await this.#openFiles([new File([text], "")]);
  }

  /**
   * Each becomes a study, and the last that opens is shown.
   * @param {File[]} files
   */
  async #openFiles(files) {
    find("#opener", HTMLDialogElement).close();
    const board = await this.#board();
    const [{ game, size }, rule] = [board, board.rule ?? FIRST_BOARD.rule];
    /** @type {string[]} */
    const faults = [];
    let address = "";
    for (const file of files) {
      const title = [...file.name.replace(/\.\w+$/, "")].slice(0, 200).join("");
      const query = new URLSearchParams({ title, game, size: String(size), rule, key: newKey() });
      if (board.rows) query.set("rows", String(board.rows));
      try {
        if (file.size > MAX_FILE_BYTES) throw new RangeError(words().analysis.tooLarge);
        const bytes = await file.arrayBuffer();
        /** @type {Study} */
        const { id, line } = (await this.#api.send("POST", `studies/import?${query}`, NEVER, bytes))
          .value;
        // A game is of interest at its end, and a tree at its root.
        const isTree = line.some(({ children }) => children.length > 1);
        address = `#/studies/${id}?node=${isTree ? 0 : line.at(-1)?.node}`;
      } catch (error) {
        const plain = error instanceof Error ? error.message : "";
        const cause = error instanceof ApiError ? errorText(error) : plain;
        faults.push(words().analysis.cannotOpen(file.name || words().analysis.pastedText, cause));
      }
    }
    if (address) location.hash = address;
    if (faults.length === 0) return;
    find("#refusal p").textContent = faults.join("\n");
    await ask(find("#refusal", HTMLDialogElement));
  }

  async #askExport() {
    const study = await this.#current();
    if (!study) return;
    const select = find("#exporter select", HTMLSelectElement);
    const formats = Object.entries(words().analysis.formats);
    select.replaceChildren(...formats.map(([value, text]) => html("option", { value }, text)));
    let request = new AbortController();
    select.onchange = () => {
      request.abort();
      request = new AbortController();
      const { signal } = request;
      this.#prepare(study, select.value, signal).catch((e) => signal.aborted || this.#onError(e));
    };
    select.dispatchEvent(new Event("change"));
    await ask(find("#exporter", HTMLDialogElement));
    request.abort();
  }

  /**
   * Fetches the file, so that what it lacks is known before it is saved.
   * @param {Study} study
   * @param {string} format
   * @param {AbortSignal} signal
   */
  async #prepare({ id, title }, format, signal) {
    const [link, list, { analysis }] = [
      find("#download", HTMLAnchorElement),
      find("#losses"),
      words(),
    ];
    /** @param {string[]} texts */
    const tell = (texts) => list.replaceChildren(...texts.map((text) => html("li", {}, text)));
    link.hidden = true;
    tell([]);
    try {
      const path = `studies/${id}/export?format=${format}`;
      const { response, value } = await this.#api.send("GET", path, signal);
      const losses = /** @type {[keyof Words["losses"], number][]} */ (
        Object.entries(JSON.parse(response.headers.get("Kifune-Losses") ?? "{}"))
      );
      const texts = losses.map(([kind, count]) => `${analysis.losses[kind]}: ${count}`);
      tell(texts.length > 0 ? texts : [analysis.nothingLost]);
      URL.revokeObjectURL(this.#download);
      link.href = this.#download = URL.createObjectURL(value);
      link.download = `${title || "kifune"}.${format === "moves" ? "txt" : format}`;
      link.hidden = false;
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "bad_request")) throw error;
      tell([analysis.cannotHold]);
    }
  }

  async #share() {
    const position = (await this.#current())?.scene.position;
    if (!position) return;
    const texts = {
      link: new URL(linkTo(position), location.href).href,
      moves: position.game === "hex" ? position.moves : position.moves.replaceAll(" ", ""),
    };
    find("#shared-moves").hidden = !position.moves || Boolean(position.black || position.white);
    for (const [name, text] of Object.entries(texts)) {
      const input = find(`#shared-${name} input`, HTMLInputElement);
      const copy = find(`#shared-${name} button`);
      input.value = text;
      copy.textContent = words().labels.copy;
      copy.onclick = async () => {
        input.select();
        // A page served over plain HTTP has no clipboard; the text is then left selected.
        const written = navigator.clipboard?.writeText(text).then(() => true);
        if (!(await written?.catch(() => false))) return;
        copy.textContent = words().analysis.copied;
        announce(words().analysis.copied);
      };
    }
    await ask(find("#sharer", HTMLDialogElement));
  }
}
