/** Marks the initial weights on a landscape. For a line, they can be dragged or moved by key. */

import { placing } from "../../charts/field.js";
import { edit } from "../../lib/address.js";
import { el } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { ARROWS } from "../../lib/keys.js";

export class Start {
  constructor(landscape) {
    this.landscape = landscape;
    this.element = el("button", {
      class: "gn-start",
      hidden: "",
      onpointerdown: (event) => this.element.setPointerCapture(event.pointerId),
      onpointermove: (event) => this.element.hasPointerCapture(event.pointerId) && this.drag(event),
      onlostpointercapture: () => this.commit(),
      onkeydown: (event) => this.key(event),
      onkeyup: () => this.commit(),
    });
  }

  /** @param map null while the current run's landscape is loading: the marker then stays put */
  show(map, scene) {
    this.element.hidden = !this.landscape.map;
    if (!map || this.isMoved) return;
    Object.assign(this, { map, scene });
    this.element.disabled = !map.best || !this.landscape.player.feed.options.hand;
    this.put([...map[`path.${map.optimizer}`].subarray(0, 2)]);
  }

  put(place) {
    const { x, y } = placing(this.map.bounds, this.landscape.box);
    this.place = place;
    Object.assign(this.element.style, { left: `${x(place[0])}px`, top: `${y(place[1])}px` });
    const where = `Initial weight ${number(place[0])}, bias ${number(place[1])}`;
    this.element.ariaLabel = this.element.disabled
      ? "Initial weights"
      : `${where}. Drag it, or use the arrow keys`;
  }

  move(place) {
    const { bounds } = this.map;
    const inside = place.map((value, axis) => {
      const kept = Math.max(bounds[2 * axis] + 0.01, Math.min(value, bounds[2 * axis + 1] - 0.01));
      return Math.round(100 * kept) / 100;
    });
    this.isMoved = true;
    this.put([inside[0], this.scene.bias ? inside[1] : 0]);
  }

  drag(event) {
    if (this.element.disabled) return;
    const [{ box, ground }, [left, right, , top]] = [this.landscape, this.map.bounds];
    const [[x, y], unit] = [ground.locate(event), (right - left) / box.width];
    this.move([left + unit * (x - box.left), top - unit * (y - box.top)]);
  }

  key(event) {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const stride = (this.map.bounds[1] - this.map.bounds[0]) / 30;
    const [across, down] = ARROWS[event.key];
    this.move([this.place[0] + stride * across, this.place[1] - stride * down]);
  }

  commit() {
    if (!this.isMoved) return;
    this.isMoved = false;
    const [weight, bias] = this.place;
    const later = this.scene.hand.filter(([step]) => step).map((each) => each.join(":"));
    const start = [`0:1:1:1:${weight}`, ...(this.scene.bias ? [`0:1:0:1:${bias}`] : [])];
    edit({ set_hand: [...start, ...later].join() });
  }
}
