// Positions as addresses, such as `#/board?rule=renju&moves=h8h9i9`.

/** @import { Position } from "./types.js" */

const FIELDS = /** @type {const} */ ([
  "game",
  "rule",
  "size",
  "rows",
  "opening",
  "black",
  "white",
  "to_move",
  "moves",
]);

/**
 * @param {Partial<Position>} position
 * @param {Record<string, string>} extras
 */
export function linkTo(position, extras = {}) {
  const isGomoku = position.game === "gomoku";
  const query = new URLSearchParams();
  for (const field of FIELDS) {
    const value = String(position[field] ?? "");
    const goesUnsaid = isGomoku && (field === "game" || field === "opening");
    if (value && !goesUnsaid) query.set(field, isGomoku ? value.replaceAll(" ", "") : value);
  }
  for (const [name, value] of Object.entries(extras)) query.set(name, value);
  return `#/board?${query}`;
}

/**
 * The request for a study of a link's position.
 * @param {URLSearchParams} query
 */
export function readLink(query) {
  const given = FIELDS.filter((field) => query.has(field));
  const position = Object.fromEntries(
    given.map((field) => [
      field,
      ["size", "rows"].includes(field) ? Number(query.get(field)) : query.get(field),
    ]),
  );
  return { title: query.get("title") ?? "", position, key: query.get("key") ?? newKey() };
}

/** A request that carries it starts one study, however often it is retried. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
