/** Dragging a rectangle over a picture, to look at that part alone. */

import { el } from "../lib/dom.js";

const LEAST_DRAG = 12; // CSS pixels, each way; any less is a click

export class Cropper {
  /**
   * @param {number} whole the picture's width and height, in a crop's units
   * @param {(edges: number[]) => void} crop told the left, top, right and bottom
   * @param {(event: PointerEvent) => void} click
   */
  constructor(whole, crop, click) {
    Object.assign(this, { whole, crop, click, start: null });
    this.band = el("div", { hidden: "" });
    this.element = el(
      "div",
      {
        class: "gn-cropper",
        onpointerdown: (event) => this.onDown(event),
        onpointermove: (event) => this.isHeld(event) && this.onMove(event),
        onpointerup: (event) => this.isHeld(event) && this.onUp(event),
        onlostpointercapture: (event) => this.isHeld(event) && this.release(),
      },
      this.band,
    );
  }

  /** @param {number[] | null} edges of the part that is on show, within which a drag crops */
  show(isActive, edges) {
    this.element.hidden = !isActive;
    this.edges = edges ?? [0, 0, this.whole, this.whole];
  }

  isHeld(event) {
    return event.pointerId === this.start?.pointerId;
  }

  onDown(event) {
    event.stopPropagation(); // or the pad would take the pointer
    if (event.button !== 0 || this.start) return;
    this.element.setPointerCapture(event.pointerId);
    this.start = event;
  }

  /** The dragged rectangle's edges, as shares of what is on show. */
  shares(event) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    const inside = (value) => Math.max(0, Math.min(1, value));
    const across = [this.start, event].map(({ clientX }) => inside((clientX - x) / width));
    const down = [this.start, event].map(({ clientY }) => inside((clientY - y) / height));
    return [Math.min(...across), Math.min(...down), Math.max(...across), Math.max(...down)];
  }

  onMove(event) {
    const [left, top, right, bottom] = this.shares(event).map((share) => 100 * share);
    this.band.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
    const moves = [event.clientX - this.start.clientX, event.clientY - this.start.clientY];
    this.band.hidden = moves.some((move) => Math.abs(move) < LEAST_DRAG);
  }

  onUp(event) {
    if (this.band.hidden) return this.click(event);
    const edge = (share, at) => {
      const [from, to] = [this.edges[at % 2], this.edges[2 + (at % 2)]];
      return Math.round(from + share * (to - from));
    };
    this.crop(this.shares(event).map(edge));
  }

  release() {
    this.start = null;
    this.band.hidden = true;
  }
}
