/** The picture on a lesson's card: a row of captioned panels that shows the lesson's idea. */

import { theme } from "../lib/colours.js";
import { Surface } from "../lib/dom.js";
import { Part } from "../lib/view.js";
import { PAINTERS } from "./card-panels.js";
import { LessonPicture } from "./lesson-picture.js";

const GAP = 8;

class CardPicture extends Part {
  constructor(card) {
    super();
    this.surface = new Surface(() => this.draw(), "gn-lesson-picture");
    this.element = this.surface.element;
    this.load(card);
  }

  async load(card) {
    try {
      const response = await fetch(new URL(`../lessons/cards/${card}.json`, import.meta.url));
      this.card = await response.json();
    } catch {
      this.card = { about: "The picture could not be loaded.", panels: [] };
    }
    this.surface.describe(this.card.about);
    this.draw();
  }

  draw() {
    const context = this.surface.begin();
    if (!context || !this.card) return;
    const [{ width, height, em }, { panels }] = [this.surface, this.card];
    const shares = panels.reduce((sum, panel) => sum + panel.width, 0);
    const room = Math.min(width, 2.4 * height) - GAP * (panels.length - 1);
    let left = Math.max(0, (width - 2.4 * height) / 2);
    Object.assign(context, { font: this.surface.font(0.8), textAlign: "center" });
    for (const panel of panels) {
      const box = { left, top: 1, width: (room * panel.width) / shares, height: height - 1.3 * em };
      context.fillStyle = theme.muted;
      context.fillText(panel.caption, left + box.width / 2, height - 0.55 * em, box.width + GAP);
      context.save();
      PAINTERS[panel.kind](context, box, panel, em);
      context.restore();
      left += box.width + GAP;
    }
  }
}

/** A part whose `element` is the picture. A lesson with no `card` shows its data instead. */
export function cardPicture({ name, card }) {
  if (card) return new CardPicture(card);
  const picture = new LessonPicture(true);
  picture.show(name);
  return picture;
}
