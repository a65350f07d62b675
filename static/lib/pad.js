/** A square to write on with a mouse, a finger, a pen or the arrow keys. See pad.css. */

import { classColour, theme } from "./colours.js";
import { Surface } from "./dom.js";
import { ARROWS } from "./keys.js";

const KEY_STEP = 16;
const LEAST_MOVE = 3;
const LABEL = "Drawing pad. Arrow keys move the pen; Space lowers and lifts it.";

/** Draw strokes, in the context's colour, with a round pen of some width. */
export function trace(context, strokes, pen) {
  context.lineCap = context.lineJoin = "round";
  context.lineWidth = pen;
  for (const stroke of strokes) {
    context.beginPath();
    context.moveTo(stroke[0][0] + 0.01, stroke[0][1]); // so that a lone point leaves a dot
    for (const point of stroke) context.lineTo(...point);
    context.stroke();
  }
}

export class Pad {
  /**
   * @param {{side, pen, mostStrokes, mostPoints, ink?}} limits in the pad's own units
   * @param {{begin?: () => void, add: (stroke: number[][]) => void}} tell
   */
  constructor(limits, tell) {
    Object.assign(this, { limits, tell, strokes: [], stroke: null, pointer: null });
    this.cursor = [limits.side / 2, limits.side / 5];
    this.surface = new Surface(() => this.draw(), "gn-pad");
    this.element = this.surface.element;
    this.element.tabIndex = 0;
    this.element.setAttribute("role", "application");
    this.element.setAttribute("aria-label", LABEL);
    const listen = (type, listener) => this.element.addEventListener(type, listener);
    listen("pointerdown", (event) => this.onDown(event));
    listen("pointermove", (event) => event.pointerId === this.pointer && this.onMove(event));
    listen("lostpointercapture", (event) => event.pointerId === this.pointer && this.lift());
    listen("keydown", (event) => this.onKey(event));
    listen("focus", () => this.draw());
    listen("blur", () => this.pointer === null && this.lift());
  }

  /** Show some strokes. A `locked` pad takes no more, and a `label` says what it is for then. */
  show(strokes, { locked = false, label = LABEL } = {}) {
    Object.assign(this, { strokes, locked });
    this.element.setAttribute("aria-label", label);
    this.element.classList.toggle("gn-locked", locked);
    this.surface.describe(
      `Your drawing: ${strokes.length} stroke${strokes.length === 1 ? "" : "s"}`,
    );
    this.draw();
  }

  /** How many more points can be taken. */
  get room() {
    if (this.strokes.length >= this.limits.mostStrokes) return 0;
    return this.strokes.reduce((room, stroke) => room - stroke.length, this.limits.mostPoints);
  }

  inside(point) {
    return point.map((value) => Math.round(Math.max(0, Math.min(this.limits.side, value))));
  }

  place(event) {
    const scale = this.limits.side / this.surface.width;
    return this.inside(this.surface.locate(event).map((value) => value * scale));
  }

  onDown(event) {
    if (event.button !== 0 || this.pointer !== null) return; // a second finger, or a palm
    this.element.setPointerCapture(event.pointerId);
    this.pointer = event.pointerId;
    this.lower(this.place(event));
  }

  onMove(event) {
    const moves = event.getCoalescedEvents?.() ?? [];
    for (const move of moves.length ? moves : [event]) this.extend(this.place(move));
    this.draw();
  }

  onKey(event) {
    if (this.locked) return;
    const arrow = ARROWS[event.key];
    if (arrow) {
      this.cursor = this.inside(this.cursor.map((value, axis) => value + KEY_STEP * arrow[axis]));
      this.extend(this.cursor);
      this.draw();
    } else if (event.key !== " " && event.key !== "Enter") return;
    else if (this.stroke) this.lift();
    else this.lower(this.cursor);
    event.preventDefault();
  }

  lower(point) {
    if (this.locked) return;
    this.tell.begin?.();
    this.stroke = this.room ? [point] : null;
    this.draw();
  }

  extend(point) {
    if (!this.stroke || this.stroke.length >= this.room) return;
    const [x, y] = this.stroke.at(-1);
    if (Math.hypot(point[0] - x, point[1] - y) >= LEAST_MOVE) this.stroke.push(point);
  }

  lift() {
    const { stroke } = this;
    this.stroke = this.pointer = null;
    if (stroke) this.tell.add(stroke);
    this.draw();
  }

  draw() {
    const context = this.surface.begin();
    if (!context) return;
    const { side, pen, ink = theme.text } = this.limits;
    context.scale(this.surface.width / side, this.surface.height / side);
    context.strokeStyle = ink;
    trace(context, this.stroke ? [...this.strokes, this.stroke] : this.strokes, pen);
    if (this.pointer === null && !this.locked && this.element.matches(":focus-visible")) {
      context.beginPath();
      context.arc(...this.cursor, pen * 0.7, 0, 2 * Math.PI);
      context.lineWidth = 4;
      context.strokeStyle = classColour(1);
      context.stroke();
    }
  }
}
