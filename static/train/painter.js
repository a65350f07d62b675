/** Adding and removing points on the boundary plot, by pointer or keyboard. */

import { placing } from "../charts/field.js";
import { edit } from "../lib/address.js";
import { theme } from "../lib/colours.js";
import { el, setText } from "../lib/dom.js";
import { ARROWS } from "../lib/keys.js";

const HINT = "Click to add or remove points";
const ERASER = "erase";

export class Painter {
  constructor(boundary) {
    this.boundary = boundary;
    this.brush = 1;
    this.area = boundary.overlay.element;
    this.area.addEventListener("pointerdown", (event) => this.press(event));
    this.area.addEventListener("pointermove", (event) => this.drag(event));
    this.area.addEventListener("pointerup", () => this.release());
    this.area.addEventListener("pointercancel", () => {
      this.stroke = null; // the finger was scrolling the page
      this.commit();
    });
    this.area.addEventListener("keydown", (event) => this.key(event));
    this.area.addEventListener("blur", () => {
      this.cursor = null;
      boundary.drawOverlay();
    });
  }

  /**
   * @param {false | {added: number, removed: number}} enabled the most edits of each kind
   * @returns {boolean} false if the scene lacks points that a stroke under way has painted
   */
  setScene(scene, enabled) {
    const isCurrent = !this.changed;
    if (isCurrent) [this.added, this.removed] = [[...scene.added], [...scene.removed]];
    this.scene = scene;
    this.enabled = enabled;
    if (enabled) this.hasRoom("added");
    else setText(this.boundary.hint, "");
    this.area.classList.toggle("gn-paintable", Boolean(enabled));
    this.area.style.touchAction = enabled && scene.dataset === "painted" ? "none" : "auto";
    this.area.tabIndex = enabled ? 0 : -1;
    this.area.role = enabled ? "application" : null;
    const help = "Edit points: arrow keys move the cursor, Enter adds or removes a point";
    this.area.ariaLabel = enabled ? help : null;
    return isCurrent;
  }

  /** Buttons that choose what a click adds. Each of `answers` is a value and then its label. */
  brushes(answers) {
    const choices = [...answers, [ERASER, "erase"]];
    if (!choices.some(([value]) => value === this.brush)) this.brush = 1;
    const buttons = choices.map(([value, ...label]) => {
      const choose = () => {
        this.brush = value;
        for (const other of buttons) other.ariaPressed = other === button;
      };
      const pressed = String(value === this.brush);
      const button = el(
        "button",
        { value, "aria-pressed": pressed, onclick: choose },
        el("span", {}, ...label),
      );
      return button;
    });
    return el("span", { class: "gn-brushes", role: "group", "aria-label": "Brush" }, ...buttons);
  }

  press(event) {
    if (!this.enabled || event.button !== 0) return;
    this.area.setPointerCapture(event.pointerId);
    this.stroke = { last: this.boundary.overlay.locate(event), moved: false };
  }

  drag(event) {
    if (!this.stroke) return;
    const place = this.boundary.overlay.locate(event);
    const { last, moved } = this.stroke;
    if (Math.hypot(place[0] - last[0], place[1] - last[1]) < (this.brush === ERASER ? 5 : 16))
      return;
    if (!moved) this.dab(last, false);
    this.dab(place, false);
    this.stroke = { last: place, moved: true };
  }

  release() {
    if (!this.stroke) return;
    if (!this.stroke.moved) this.dab(this.stroke.last, true);
    this.stroke = null;
    this.commit();
  }

  key(event) {
    const arrow = ARROWS[event.key];
    if (!this.enabled || !(arrow || event.key === "Enter")) return;
    event.preventDefault();
    const [left, right, bottom, top] = this.scene.plane.bounds;
    const [x1, x2] = this.cursor ?? [0, 0];
    const move = (at, by, low, high) =>
      Math.max(low, Math.min(high, at + (by * (high - low)) / 40));
    const [across, down] = arrow ?? [0, 0];
    this.cursor = [move(x1, across, left, right), move(x2, -down, bottom, top)];
    if (arrow) return this.boundary.drawOverlay();
    const { x, y } = placing(this.scene.plane.bounds, this.boundary.box);
    this.dab([x(x1), y(x2)], true);
    this.commit();
  }

  /** Apply the brush at a place in pixels. A single click on a point removes it instead. */
  dab([across, down], isClick) {
    const { boundary } = this;
    const { box } = boundary;
    const [left, right, bottom, top] = this.scene.plane.bounds;
    const [shareX, shareY] = [(across - box.left) / box.width, (down - box.top) / box.height];
    if (Math.min(shareX, shareY) < 0 || Math.max(shareX, shareY) > 1) return;
    const { x, y } = placing(this.scene.plane.bounds, box);
    const distance = (point) => Math.hypot(x(point.x1) - across, y(point.x2) - down);
    const reach = this.brush === ERASER ? 14 : isClick ? 6 : 0;
    const near = boundary.visible.filter((point) => distance(point) < reach);
    near.sort((a, b) => distance(a) - distance(b));
    for (const point of this.brush === ERASER ? near : near.slice(0, 1)) this.erase(point);
    if (!near.length && this.brush !== ERASER && this.hasRoom("added")) {
      const round = (value) => Math.round(100 * value) / 100;
      const x1 = round(left + shareX * (right - left));
      const x2 = round(top - shareY * (top - bottom));
      this.added.push([x1, x2, this.brush]);
      boundary.points.push({ x1, x2, answer: this.brush, training: true, id: -1 });
      this.changed = true;
    }
    boundary.drawOverlay();
  }

  /** Whether another point can be added or removed. If not, the heading says why. */
  hasRoom(edits) {
    const most = this.enabled[edits];
    const hasRoom = this[edits].length < most;
    this.boundary.hint.classList.toggle("gn-full", !hasRoom);
    setText(this.boundary.hint, hasRoom ? HINT : `Full: at most ${most} points can be ${edits}`);
    return hasRoom;
  }

  erase(point) {
    const isThere = ([x1, x2]) => Math.hypot(x1 - point.x1, x2 - point.x2) < 1e-4;
    if (point.id >= 0 && !this.hasRoom("removed")) return;
    if (point.id >= 0) this.removed.push(point.id);
    else this.added = this.added.filter((added) => !isThere(added));
    this.boundary.points = this.boundary.points.filter((other) => other !== point);
    this.changed = true;
  }

  commit() {
    if (!this.changed) return;
    this.changed = false;
    const added = this.added.map((point) => point.join(":")).join();
    edit({ set_added: added, set_removed: this.removed.length ? this.removed.join() : null });
  }

  drawCursor(context, x, y) {
    if (!this.cursor) return;
    context.fillStyle = theme.text;
    context.fillRect(x(this.cursor[0]) - 10, y(this.cursor[1]) - 1, 20, 2);
    context.fillRect(x(this.cursor[0]) - 1, y(this.cursor[1]) - 10, 2, 20);
  }
}
