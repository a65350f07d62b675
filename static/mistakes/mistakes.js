/** The mistakes view: the confusion matrix, the digits of one cell, and one digit explained. */

import { el, panel, Surface, setText } from "../lib/dom.js";
import { Confusion } from "./confusion.js";
import { odds, Reading } from "../draw/reading.js";
import { Sync } from "../draw/sync.js";
import { count, percent } from "../lib/format.js";
import { drawDigit } from "../charts/tiles.js";

class Card {
  constructor(onclick) {
    this.surface = new Surface(() => this.draw());
    this.caption = el("span");
    this.element = el("button", { onclick }, this.surface.element, this.caption);
  }

  show(digit, pixels, index, chosen) {
    this.element.hidden = !digit;
    if (!digit) return;
    const { row, truth, answer, confidence } = digit;
    Object.assign(this, { pixels, index });
    setText(this.caption, `${truth} → ${answer}`);
    this.element.ariaLabel = `${truth} → ${answer}. Test digit ${row}, ${odds(confidence)} sure`;
    this.element.title = this.element.ariaLabel;
    this.element.ariaPressed = chosen;
    this.surface.describe(`A handwritten ${truth}`);
    this.draw();
  }

  draw() {
    const context = this.surface.begin();
    if (!context || !this.pixels) return;
    const { width, height } = this.surface;
    const size = Math.min(width, height);
    drawDigit(context, (width - size) / 2, (height - size) / 2, size, this.pixels, this.index);
  }
}

export default class Mistakes {
  constructor(root, send) {
    this.root = root;
    this.sync = new Sync(send);
    const turn = (pages) => {
      const place = this.header.first + pages * this.header.page;
      if (place >= 0 && place < this.header.total) this.change({ place });
    };
    this.confusion = new Confusion((cell) => this.change({ cell, place: 0 }));
    this.networks = el("div", { class: "gn-buttons", role: "group", "aria-label": "Network" });
    this.score = el("h2", { "aria-live": "polite" });
    this.title = el("h2");
    this.range = el("span", { class: "gn-hint" });
    this.gallery = el("div", { class: "gn-gallery" });
    this.all = el("button", { onclick: () => this.change({ cell: [], place: 0 }) }, "All mistakes");
    this.previous = el("button", { onclick: () => turn(-1) }, "Previous");
    this.next = el("button", { onclick: () => turn(1) }, "Next");
    this.reading = new Reading();
    const hint = el("span", { class: "gn-hint" }, "Click a cell to see its digits.");
    root.classList.add("gn-mistakes");
    root.dataset.testid = "mistakes";
    root.append(
      panel("gn-marks", el("header", {}, this.score, hint), this.networks, this.confusion.element),
      panel(
        "gn-cases",
        el("header", {}, this.title, this.range),
        this.gallery,
        el("div", { class: "gn-buttons" }, this.all, this.previous, this.next),
      ),
      this.reading.element,
    );
  }

  change(choices) {
    this.sync.change(choices);
    this.root.dataset.waiting = true;
  }

  update(header, arrays) {
    const { state, matrix, digits, first, total } = header;
    this.header = header;
    this.sync.hear(header);
    this.root.dataset.waiting = this.sync.waiting;
    this.showNetworks(header);

    const all = matrix.flat().reduce((sum, cell) => sum + cell);
    const right = matrix.reduce((sum, row, truth) => sum + row[truth], 0);
    setText(
      this.score,
      `${percent(right / all, 2)} right: ${count(all - right)} mistakes in ${count(all)}`,
    );
    this.confusion.show(matrix, state.cell);

    const [truth, answer] = state.cell;
    setText(
      this.title,
      state.cell.length ? `${truth} read as ${answer}` : "Most confident mistakes",
    );
    const range = `${count(first + 1)}–${count(first + digits.length)} of ${count(total)}`;
    setText(
      this.range,
      total ? `${range}, surest first. Each says true → read.` : "There are none.",
    );
    this.cards ??= Array.from({ length: header.page }, (_, index) => {
      const card = new Card(() => this.change({ place: this.header.first + index }));
      this.gallery.append(card.element);
      return card;
    });
    this.cards.forEach((card, index) => {
      card.show(digits[index], arrays.digits, index, first + index === state.place);
    });
    this.all.disabled = !state.cell.length;
    this.previous.disabled = first === 0;
    this.next.disabled = first + digits.length >= total;

    const chosen = digits[state.place - first];
    const name = chosen ? `Test digit ${count(chosen.row)}, labelled ${chosen.truth}` : "No digit";
    this.reading.show({ ...header.reading, name }, arrays.evidence);
  }

  showNetworks({ names, state }) {
    if (this.networks.textContent !== names.join("")) {
      const choose = (reader) => () => this.change({ reader, place: 0 });
      this.networks.replaceChildren(
        ...names.map((name, at) => el("button", { onclick: choose(at) }, name)),
      );
    }
    [...this.networks.children].forEach((button, at) => {
      button.ariaPressed = at === state.reader;
    });
  }

  destroy() {
    this.sync.stop();
  }
}
