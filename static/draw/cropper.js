/** Marking a rectangle on a picture, by a drag or with the keys, to look at that part alone. */

import { el } from "../lib/dom.js";
import { ARROWS } from "../lib/keys.js";

export const CROP_KEYS = "Arrow keys move one corner, or the other with Shift. Enter crops.";

const LEAST_DRAG = 12; // CSS pixels, each way; any less is a click
const KEY_STEP = 1 / 32; // of what is on show
const ALL = [0, 0, 1, 1];

const inside = (share) => Math.max(0, Math.min(1, share));

export class Cropper {
  /**
   * @param {number} whole the picture's width and height, in a crop's units
   * @param {(edges: number[]) => void} crop told the left, top, right and bottom
   * @param {(event: PointerEvent) => void} click
   */
  constructor(whole, crop, click) {
    Object.assign(this, { whole, crop, click, start: null, marked: ALL });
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
    if (!isActive) this.release();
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

  /** The dragged rectangle's edges, as fractions of the part that is shown. */
  shares(event) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    const across = [this.start, event].map(({ clientX }) => inside((clientX - x) / width));
    const down = [this.start, event].map(({ clientY }) => inside((clientY - y) / height));
    return [Math.min(...across), Math.min(...down), Math.max(...across), Math.max(...down)];
  }

  mark(shares) {
    this.marked = shares;
    const [left, top, right, bottom] = shares.map((share) => 100 * share);
    this.band.style.inset = `${top}% ${100 - right}% ${100 - bottom}% ${left}%`;
  }

  onMove(event) {
    this.mark(this.shares(event));
    const moves = [event.clientX - this.start.clientX, event.clientY - this.start.clientY];
    this.band.hidden = moves.some((move) => Math.abs(move) < LEAST_DRAG);
  }

  onUp(event) {
    if (this.band.hidden) this.click(event);
    else this.cropToMark();
  }

  /** For whatever holds the focus while the picture is on show. */
  onKey(event) {
    if (this.element.hidden) return;
    const arrow = ARROWS[event.key];
    if (arrow) this.moveCorner(arrow, event.shiftKey);
    else if (event.key === "Escape") this.release();
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (!this.band.hidden) this.cropToMark();
    event.preventDefault();
  }

  moveCorner([across, down], isBottomRight) {
    const moves = isBottomRight ? [0, 0, across, down] : [across, down, 0, 0];
    const moved = this.marked.map((share, at) => inside(share + KEY_STEP * moves[at]));
    const [left, top, right, bottom] = moved;
    if (left < right && top < bottom) this.mark(moved);
    this.band.hidden = false;
  }

  cropToMark() {
    const edge = (share, at) => {
      const [from, to] = [this.edges[at % 2], this.edges[2 + (at % 2)]];
      return Math.round(from + share * (to - from));
    };
    this.crop(this.marked.map(edge));
    this.release();
  }

  release() {
    Object.assign(this, { start: null, marked: ALL });
    this.band.hidden = true;
  }
}
