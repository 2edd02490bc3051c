// Adding and removing characters, in the new-game dialog.

import { ApiError } from "../api.js";
import { html, onPress } from "../dom.js";
import { words } from "../language.js";
import { errorText } from "../text.js";

/** @import { Cast } from "../cast.js" */

/**
 * @param {Cast} cast
 * @param {() => {id: string} | undefined} chosen
 */
export function castTools(cast, chosen) {
  const { addCharacter, removeCharacter } = words().labels;
  const accept = ".toml,.svg,.png,.jpg,.jpeg,.gif,.webp";
  const files = html("input", { type: "file", multiple: true, accept, hidden: true });
  const add = html("button", { type: "button", class: "quiet" }, addCharacter);
  const remove = html(
    "button",
    { type: "button", class: "quiet", id: "remove-character" },
    removeCharacter,
  );
  const refusal = html("p", { id: "cast-refusal", role: "alert" });
  /** @param {Promise<void>} change */
  const report = (change) => {
    refusal.textContent = "";
    change.catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      refusal.textContent = errorText(error);
    });
  };
  onPress(add, () => files.click());
  files.addEventListener("change", () => {
    if (files.files?.length) report(cast.add([...files.files]));
    // The same files can then be chosen again, once they are mended.
    files.value = "";
  });
  onPress(remove, () => {
    const character = chosen();
    if (character) report(cast.remove(character.id));
  });
  return [html("div", { id: "cast-tools" }, add, remove, files), refusal];
}
