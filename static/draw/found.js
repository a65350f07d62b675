/** The digits that were found: a box round each, and a row of their predictions. */

import { el, setText } from "../lib/dom.js";

const share = (part, whole) => `${(100 * part) / whole}%`;
const label = ({ answer, doubt }) => (doubt ? "?" : `${answer}`);

export class Found {
  /** @param {(index: number) => void} pick asks for one digit to be explained */
  constructor(pick) {
    this.pick = pick;
    this.frames = el("div", { "aria-hidden": "true" });
    this.boxes = el("div", { class: "gn-boxes", hidden: "" }, this.frames);
    this.buttons = el("div", { role: "group", "aria-label": "Digits found" });
    this.remark = el("span", { role: "status" });
    this.line = el("div", { class: "gn-stack gn-found" }, this.buttons, this.remark);
  }

  /** Follow a reply: see nn_core/live/views/draw/pad.py. Boxes are in the pixels of a picture of `size`. */
  show({ found = [], size, picked, original }) {
    this.found = found;
    this.boxes.hidden = !size?.[0];
    if (JSON.stringify([found, size]) !== this.shown) {
      this.shown = JSON.stringify([found, size]); // or a button would lose the keyboard's focus
      this.build(found, size ?? [1, 1], found.length > 1 || original);
    }
    for (const [index, button] of [...this.buttons.children].entries()) {
      button.setAttribute("aria-pressed", index === picked);
      this.frames.children[index].classList.toggle("gn-picked", index === picked);
      if (index === picked) {
        this.buttons.scrollLeft = button.offsetLeft - this.buttons.clientWidth / 2;
      }
    }
    const doubt = found[picked]?.doubt;
    const hint = found.length > 1 ? `${found.length} digits found: click one to see why` : "";
    setText(this.remark, doubt ? `Unclear: ${doubt}.` : hint);
    this.remark.className = doubt ? "gn-doubt" : "gn-hint";
  }

  build(found, [width, height], isBoxed) {
    const side = Math.max(width, height);
    Object.assign(this.boxes.style, { width: share(width, side), height: share(height, side) });
    const frame = (digit) => {
      const [left, top, right, bottom] = digit.box;
      const element = el("div", {}, el("b", {}, label(digit)));
      element.classList.toggle("gn-unclear", Boolean(digit.doubt));
      element.classList.toggle("gn-at-top", top < 0.07 * side);
      Object.assign(element.style, {
        left: share(left, width),
        top: share(top, height),
        width: share(right - left, width),
        height: share(bottom - top, height),
      });
      return element;
    };
    const button = (digit, index) => {
      const name = `Digit ${index + 1}: ${digit.doubt ? "unclear" : digit.answer}`;
      const begins = index && digit.row !== found[index - 1].row ? "gn-new-row" : "";
      const onclick = () => this.pick(index);
      return el("button", { class: begins, "aria-label": name, onclick }, label(digit));
    };
    this.frames.replaceChildren(...(isBoxed ? found.map(frame) : []));
    this.buttons.replaceChildren(...(found.length > 1 ? found.map(button) : []));
  }

  /** Which of several drawn digits a stroke of the pen only tapped, or -1. */
  tappedBy(stroke, pen) {
    const [x, y] = stroke[0];
    const isTap = stroke.every((point) => Math.hypot(point[0] - x, point[1] - y) < pen / 2);
    if (!isTap || this.found.length < 2) return -1;
    const gaps = this.found.map(({ box: [left, top, right, bottom] }) =>
      Math.max(left - x, x - right, top - y, y - bottom),
    );
    const least = Math.min(...gaps);
    return least < pen ? gaps.indexOf(least) : -1;
  }

  /** Pick the digit that is nearest to a click. */
  pickAt({ clientX, clientY }) {
    const distances = [...this.frames.children].map((frame) => {
      const { x, y, width, height } = frame.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    if (distances.length) this.pick(distances.indexOf(Math.min(...distances)));
  }
}
