// The character's figure and speech bubble.

import { html } from "../dom.js";
import { localName, spoken } from "../text.js";
import { nod, popBubble } from "../timers.js";

/** @import { CharacterView, Pose, Remark } from "../types.js" */

export class Character {
  /** A picture is a stranger's file, and in an `<img>` it can neither run nor load anything. */
  #image = html("img", { alt: "", draggable: "false" });
  #figure = html("div", { id: "figure", "aria-hidden": "true" });
  #line = html("span");
  #bubble = html("p", { id: "bubble", hidden: true }, this.#line);
  /** @type {CharacterView | null} */
  #shown = null;
  /** @type {Remark | null} */
  #remark = null;

  /** @param {Element} root It is filled with the figure and the bubble. */
  constructor(root) {
    root.replaceChildren(this.#figure, this.#bubble);
  }

  get id() {
    return this.#shown?.id;
  }

  get name() {
    return localName(this.#shown?.names ?? {});
  }

  /** @param {CharacterView | null} character */
  show(character) {
    this.#shown = character;
    this.#drawFigure();
  }

  /** @param {Pose} pose */
  pose(pose) {
    if (this.#figure.dataset.pose === pose) return;
    this.#figure.dataset.pose = pose;
    this.#drawFigure();
    nod(this.#image);
  }

  #drawFigure() {
    const pictures = new Map(Object.entries(this.#shown?.pictures ?? {}));
    const picture = pictures.get(this.#figure.dataset.pose ?? "") ?? pictures.get("idle");
    // Its room is kept while the pictures are on their way.
    this.#figure.hidden = this.#shown !== null && !picture;
    if (picture && this.#image.src !== picture) this.#image.src = picture;
    this.#figure.replaceChildren(picture ? this.#image : "");
  }

  /** @param {Remark | null} remark */
  bubble(remark) {
    const isNew = remark !== null && remark.text !== this.#remark?.text;
    this.#remark = remark;
    this.draw();
    if (!isNew) return;
    this.#line.scrollTop = 0;
    popBubble(this.#bubble);
  }

  draw() {
    const { text = "", lang = "" } = this.#remark ? spoken(this.#remark) : {};
    this.#bubble.hidden = this.#remark === null;
    this.#line.textContent = text;
    this.#bubble.lang = lang;
  }
}
