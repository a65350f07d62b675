/** A picture for each student, drawn here from the weights that their browser sent. */

import { meaningOf, Thumbnail } from "../charts/thumbnail.js";
import { tileGrid } from "../charts/tiles.js";
import { changed, edit, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { layerStarts } from "../lib/network.js";
import { setSentence } from "../lib/terms.js";
import { Channel } from "../lib/transport.js";

const PAINT_MS = 6; // of each frame; the other pictures wait for the next
const FEWEST_PLACES = 8;
const MOST_BACKDROPS = 200;

/** What a thumbnail needs; or null, if the bytes are not those of a network on this scene. */
function drawable(scene, { hidden, bytes }) {
  const outputs = scene.classes.length || 1;
  if (!scene.plane) {
    const inputs = scene.kind === "images" ? 28 * 28 * (scene.channels ?? 1) : scene.inputs.length;
    const arrays = { tiles: new Int8Array(bytes.buffer) };
    return bytes.length === outputs * inputs ? { scene, arrays } : null;
  }
  const sizes = [outputs, 1]
    .map((last) => [scene.plane.features.length, ...hidden, last])
    .find((each) => 4 * layerStarts(each).at(-1) === bytes.length);
  if (!sizes) return null;
  return { scene: { ...scene, sizes }, arrays: { weights: new Float32Array(bytes.buffer) } };
}

function measure({ classes, judgedOn }) {
  return `${judgedOn} ${classes.length ? "accuracy" : "R²"}`;
}

function score({ picture, shown }) {
  if (!shown || picture.accuracy === null) return "";
  const { accuracy } = picture;
  return shown.scene.classes.length ? `${(100 * accuracy).toFixed(1)}%` : number(accuracy);
}

class Tile {
  constructor(id) {
    this.thumbnail = new Thumbnail();
    [this.name, this.score, this.tick] = [el("bdi"), el("b"), el("span")];
    const attributes = { class: "gn-stack gn-wall-tile", onclick: () => edit({ student: id }) };
    const caption = el("span", {}, this.name, this.score, this.tick);
    this.element = el("button", attributes, this.thumbnail.element, caption);
  }

  paint() {
    const { seat, shown } = this;
    setText(this.name, seat.name);
    setText(this.score, score(this));
    setText(this.tick, seat.met ? "✓" : "");
    Object.assign(this.element.dataset, { met: seat.met, drawn: Boolean(shown) });
    if (shown === this.drawn) return;
    this.drawn = shown;
    if (shown) this.thumbnail.show(shown.scene, shown.arrays, "A student's network");
    else this.thumbnail.clear();
  }
}

/** One student's picture, large. It keeps updating as they work. */
class Enlargement {
  constructor() {
    this.thumbnail = new Thumbnail();
    [this.title, this.facts] = [el("h2"), el("p")];
    const close = () => edit({ student: null });
    const header = el("header", {}, this.title, el("button", { onclick: close }, "Close"));
    const attributes = { class: "gn-wall-large", "aria-label": "One student", oncancel: close };
    this.element = el("dialog", attributes, header, this.thumbnail.element, this.facts);
  }

  show(tile) {
    if (!tile) return this.element.close();
    if (!this.element.open) this.element.showModal();
    const { seat, picture, shown } = tile;
    setText(this.title, `${seat.name || "A student"}${seat.met ? " · ✓ Challenge met" : ""}`);
    if (!shown) {
      setText(this.facts, picture ? "This network is too large to send." : "No run yet.");
      return this.thumbnail.clear();
    }
    const result = score(tile) && `${measure(shown.scene)} ${score(tile)}`;
    const facts = [picture.settings, `step ${count(picture.step)}`, result];
    setText(this.facts, facts.filter(Boolean).join(" · "));
    this.thumbnail.show(shown.scene, shown.arrays, this.facts.textContent);
  }
}

export class Wall {
  constructor() {
    Object.assign(this, { tiles: new Map(), backdrops: new Map(), due: new Set(), held: {} });
    this.grid = el("div", { class: "gn-wall-grid" });
    this.legend = el("p", { class: "gn-hint" });
    this.large = new Enlargement();
    this.element = el("div", { class: "gn-wall" }, this.grid, this.legend, this.large.element);
    new ResizeObserver(() => this.arrange()).observe(this.grid);
  }

  /** Take a reply from the server. A seat with no `picture` key still has the one that it had. */
  hear({ header: { seats, edition, since, plan }, arrays }) {
    Object.assign(this, { held: { edition, since }, lesson: plan.lesson });
    const [before, here] = [[...this.tiles.keys()].join(), new Set(seats.map(({ id }) => id))];
    for (const [id, tile] of this.tiles) {
      if (here.has(id)) continue;
      tile.element.remove();
      this.tiles.delete(id);
    }
    for (const seat of seats) {
      if (!this.tiles.has(seat.id)) {
        this.tiles.set(seat.id, new Tile(seat.id));
        this.grid.append(this.tiles.get(seat.id).element);
      }
      const tile = Object.assign(this.tiles.get(seat.id), { seat });
      if ("picture" in seat) this.give(tile, seat.picture, arrays[seat.id]);
      this.queue(tile);
    }
    if (before !== [...this.tiles.keys()].join()) this.arrange();
    this.enlarge();
    this.explain();
  }

  async give(tile, facts, bytes) {
    const picture = facts && { ...facts, bytes };
    const { lesson } = this;
    tile.coming = picture;
    const scene = picture && (await this.backdrop(changed(picture.backdrop, { lesson })));
    if (tile.coming !== picture) return;
    Object.assign(tile, { picture, shown: scene && drawable(scene, picture) });
    this.queue(tile);
  }

  /** A scene is asked for once, however many students share it. */
  backdrop(link) {
    if (this.backdrops.size > MOST_BACKDROPS) this.backdrops.clear();
    if (!this.backdrops.has(link)) {
      const read = ({ header: { scene }, arrays }) => {
        if (!scene) this.backdrops.delete(link);
        return scene && { ...scene, ...arrays };
      };
      this.backdrops.set(link, new Channel().ask({ view: "backdrop", link }).then(read));
    }
    return this.backdrops.get(link);
  }

  queue(tile) {
    if (!this.due.size) requestAnimationFrame(() => this.paint());
    this.due.add(tile);
  }

  paint() {
    const until = performance.now() + PAINT_MS;
    for (const tile of this.due) {
      if (performance.now() > until) return requestAnimationFrame(() => this.paint());
      this.due.delete(tile);
      tile.paint();
    }
  }

  /** Open the student that the address names. */
  enlarge() {
    this.large.show(!this.element.hidden && this.tiles.get(parameters().get("student")));
  }

  explain() {
    const shown = [...this.tiles.values()].find((tile) => tile.shown)?.shown;
    if (!shown)
      return setText(this.legend, "Each student's network appears here when they run the lesson.");
    const rest = `Numbers are ${measure(shown.scene)}, and ✓ means challenge met. Click to enlarge.`;
    setSentence(this.legend, `${meaningOf([shown], true)} ${rest}`);
  }

  /** The largest tiles that all fit. Places come in eights, so that few arrivals move them. */
  arrange() {
    const { clientWidth, clientHeight } = this.grid;
    if (!clientWidth) return;
    const places = FEWEST_PLACES * Math.ceil((this.tiles.size || 1) / FEWEST_PLACES);
    const caption = 1.3 * Number.parseFloat(getComputedStyle(this.grid).fontSize);
    const columns = Array.from({ length: 30 }, (_, at) => at + 1);
    const boxes = tileGrid(places, clientWidth, clientHeight, caption, 6, columns);
    [...this.tiles.values()].forEach(({ element }, at) => {
      const { x, y, size } = boxes[at];
      const box = { left: x, top: y - boxes[0].y, width: size, height: size + caption };
      for (const [name, pixels] of Object.entries(box)) element.style[name] = `${pixels}px`;
    });
  }
}
