/** The mistakes view: the confusion matrix, the digits of one cell, and one digit explained. */

import { drawDigit } from "../charts/tiles.js";
import { edit, link, onAddress } from "../lib/address.js";
import { el, panel, Surface, setText, Tabs } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { setLabel } from "../lib/terms.js";
import { View } from "../lib/view.js";
import { Confusion } from "./confusion.js";
import { Notice } from "./notice.js";
import { odds, Reading } from "./reading.js";

/** On a narrow screen the panels are one under another, and a tap changes the next. */
function bringIntoView(element) {
  element.scrollIntoView({ block: "nearest" });
}

class Card {
  constructor(onclick) {
    this.surface = new Surface(() => this.draw());
    this.caption = el("span");
    this.element = el("button", { class: "gn-stack", onclick }, this.surface.element, this.caption);
  }

  show(digit, pixels, index, chosen) {
    this.element.hidden = !digit;
    if (!digit) return;
    const { row, truth, answer, confidence } = digit;
    Object.assign(this, { pixels, index });
    setText(this.caption, `${truth} → ${answer}`);
    this.element.title = `${truth} → ${answer}. Test digit ${count(row)}, ${odds(confidence)} sure`;
    this.element.setAttribute("aria-label", this.element.title);
    this.element.setAttribute("aria-pressed", chosen);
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

export default class Mistakes extends View {
  notice = this.own(new Notice(() => this.ask()));
  reading = new Reading();

  constructor(root) {
    super(root);
    const open = (cell) => {
      edit({ cell: cell?.join(), nth: null });
      bringIntoView(this.gallery.parentElement);
    };
    const turn = (pages) => this.explain(pages * this.header.page);
    this.confusion = new Confusion(open);
    this.networks = new Tabs("Network", (reader) => edit({ reader, nth: null }));
    this.networks.element.className = "gn-buttons";
    this.score = el("h2", { "aria-live": "polite" });
    this.title = el("h2");
    this.range = el("span", { class: "gn-hint" });
    this.hint = el("span", { class: "gn-hint" });
    this.gallery = el("div", { class: "gn-gallery" });
    this.all = el("button", { onclick: () => open(null) }, "All mistakes");
    this.previous = el("button", { onclick: () => turn(-1) }, "Previous");
    this.next = el("button", { onclick: () => turn(1) }, "Next");
    root.classList.add("gn-mistakes");
    root.dataset.testid = "mistakes";
    root.append(
      panel(
        "gn-marks",
        el("header", {}, this.score, this.hint),
        this.networks.element,
        this.confusion.element,
        this.notice.element,
      ),
      panel(
        "gn-cases",
        el("header", {}, this.title, this.range),
        this.gallery,
        el("div", { class: "gn-buttons" }, this.all, this.previous, this.next),
      ),
      this.reading.element,
    );
    const page = location.pathname;
    this.stops.push(onAddress(() => location.pathname === page && this.ask()));
    this.show({ share: 0 });
    this.ask();
  }

  /** Explain the digit that is so many places on from the first one shown. */
  explain(places) {
    const nth = this.header.first + places + 1;
    edit({ nth: nth > 1 ? nth : null });
  }

  update() {
    this.ask();
  }

  retheme() {
    const { matrix, cell } = this.header;
    if (matrix) this.confusion.show(matrix, cell);
    super.retheme();
  }

  async ask() {
    this.root.dataset.waiting = true;
    const hear = ({ header, arrays }) => this.show(header, arrays);
    const answer = await this.channel.askUntilDone({ view: "mistakes", link: link() }, hear);
    if (answer) this.root.dataset.waiting = Boolean(answer.header.untrained);
  }

  show(header, arrays) {
    const { names, reader, matrix, cell, notes } = header;
    this.header = header;
    if (names) this.networks.show(names, reader);
    this.notice.show(header);
    this.root.dataset.marked = Boolean(matrix);
    setText(this.hint, notes?.join(" ") || (matrix ? "Click a cell for its digits." : ""));
    if (!matrix) return setText(this.score, "Test mistakes");

    const all = matrix.flat().reduce((sum, digits) => sum + digits);
    const right = matrix.reduce((sum, row, truth) => sum + row[truth], 0);
    const wrong = `${count(all - right)} mistakes in ${count(all)}`;
    setLabel(this.score, `Accuracy ${percent(right / all, 2)}: ${wrong}`);
    this.confusion.show(matrix, cell);
    this.showDigits(header, arrays);
  }

  showDigits({ cell, digits, first, chosen, total, page, reading }, arrays) {
    setText(this.title, cell.length ? `${cell[0]} read as ${cell[1]}` : "Most confident mistakes");
    const range = `${count(first + 1)}–${count(first + digits.length)} of ${count(total)}`;
    const about = `${range}, surest first, as true → predicted.`;
    setText(this.range, total ? about : "There are none.");
    this.cards ??= Array.from({ length: page }, (_, index) => {
      const card = new Card(() => {
        this.explain(index);
        bringIntoView(this.reading.element);
      });
      this.gallery.append(card.element);
      return card;
    });
    this.cards.forEach((card, index) => {
      card.show(digits[index], arrays.digits, index, first + index === chosen);
    });
    this.all.disabled = !cell.length;
    this.previous.disabled = first === 0;
    this.next.disabled = first + digits.length >= total;

    const digit = digits[chosen - first];
    const name = digit ? `Test digit ${count(digit.row)}, labelled ${digit.truth}` : "No digit";
    this.reading.show({ ...reading, name }, arrays.evidence);
  }
}
