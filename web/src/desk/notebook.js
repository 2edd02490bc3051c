// One study, kept in step with the service. It draws nothing.

import { Refusal } from "../api.js";

/** @import { Api } from "../api.js" */
/** @import { Edit, Step, Study } from "./types.js" */

/** Edits are sent even if the person has gone to another screen meanwhile. */
const NEVER = new AbortController().signal;

/** @param {Study} study */
export function stepIndex(study) {
  return study.line.findIndex((step) => step.node === study.node);
}

/**
 * The step so many after the one shown, or before it.
 * @param {Study} study
 * @param {number} offset
 * @returns {Step | undefined}
 */
export function stepAt(study, offset) {
  return study.line[stepIndex(study) + offset];
}

/** Each request is worked out when its turn comes, so that quick clicks build on one another. */
export class Notebook {
  study;
  /** Requests not yet answered. */
  pending = 0;
  #api;
  #onChange;
  #onError;
  #queue = Promise.resolve();

  /**
   * @param {Api} api
   * @param {Study} study
   * @param {() => void} onChange
   * @param {(error: unknown) => void} onError
   */
  constructor(api, study, onChange, onError) {
    this.#api = api;
    this.study = study;
    this.#onChange = onChange;
    this.#onError = onError;
  }

  close() {
    this.#onChange = () => {};
  }

  /** @param {(study: Study) => number | undefined} choose The node to show, if any. */
  go(choose) {
    return this.#enqueue(async (study) => {
      const node = choose(study);
      return node === undefined || node === study.node ? study : this.fetch(node);
    });
  }

  /** @param {number} game */
  goToGame(game) {
    return this.#enqueue(({ id }) => this.#api.request(`studies/${id}?game=${game}`, NEVER));
  }

  /**
   * Follows a move that the tree has, and adds any other.
   * @param {string[]} moves
   * @param {boolean} instead Whether they replace the last move.
   */
  play(moves, instead = false) {
    return this.#enqueue(async (study) => {
      const from = stepAt(study, instead ? -1 : 0);
      const known = moves.length === 1 && from?.children.find(({ move }) => move === moves[0]);
      if (known) return this.fetch(known.node);
      return this.#send([{ type: "play", node: from?.node, moves: moves.join(" ") }], false);
    });
  }

  /**
   * @param {(study: Study) => Edit[]} make
   * @param {boolean} stays Whether to stay at this node, rather than go where the edits lead.
   */
  edit(make, stays = false) {
    return this.#enqueue(async (study) => {
      const edits = make(study);
      return edits.length > 0 ? this.#send(edits, stays) : study;
    });
  }

  /**
   * Typing cannot be repeated as a click can, so it is stored even if another tab has changed the
   * study: below that tab's comment, if there is a new one.
   * @param {number} node
   * @param {string} text
   */
  comment(node, text) {
    return this.#enqueue(async (study) => {
      try {
        return await this.#send([{ type: "comment", node, text }], true);
      } catch (error) {
        if (!(error instanceof Refusal && error.code === "stale")) throw error;
        this.study = await this.fetch(study.node);
        const isUntouched = node === study.node && this.study.comment === study.comment;
        return this.#send([{ type: isUntouched ? "comment" : "add_comment", node, text }], true);
      }
    });
  }

  undo() {
    return this.#enqueue(async (study) => {
      const { id, revision, can_undo } = study;
      return can_undo ? this.#api.request(`studies/${id}/undo`, NEVER, { revision }) : study;
    });
  }

  /** Resolves once all that has been asked so far is done. */
  settled() {
    return this.#queue;
  }

  /**
   * Gets a node without going to it.
   * @param {number} node
   * @returns {Promise<Study>}
   */
  fetch(node) {
    const { id, game, line } = this.study;
    const through = line.at(-1)?.node;
    return this.#api.request(`studies/${id}?game=${game}&node=${node}&through=${through}`, NEVER);
  }

  /**
   * @param {Edit[]} edits
   * @param {boolean} stays
   * @returns {Promise<Study>}
   */
  #send(edits, stays) {
    const { id, revision, game, node, line } = this.study;
    const place = { through: line.at(-1)?.node, ...(stays && { node }) };
    return this.#api.request(`studies/${id}/edits`, NEVER, { revision, game, edits, ...place });
  }

  /** @param {(study: Study) => Promise<Study>} request */
  #enqueue(request) {
    this.pending += 1;
    this.#queue = this.#queue.then(async () => {
      let failure = null;
      try {
        this.study = await request(this.study);
      } catch (error) {
        failure = error;
        // Another tab has changed the study, and may have removed this very node.
        if (error instanceof Refusal && ["stale", "not_found"].includes(error.code)) {
          const again = this.fetch(this.study.node).catch(() => this.fetch(0));
          this.study = await again.catch(() => this.study);
        }
      }
      this.pending -= 1;
      this.#onChange();
      if (failure) queueMicrotask(() => this.#onError(failure));
    });
    return this.#queue;
  }
}
