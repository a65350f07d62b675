/** The Filters tab: one image's feature maps, and the convolution behind the cell pointed at. */

import { link } from "../../lib/address.js";
import { el, Surface } from "../../lib/dom.js";
import { percent } from "../../lib/format.js";
import { ARROWS } from "../../lib/keys.js";
import { setSentence } from "../../lib/terms.js";
import { Part } from "../../lib/view.js";
import { group } from "../../lib/wire.js";
import { Chooser } from "./chooser.js";
import { stepShown } from "./common.js";
import { drawMaps } from "./maps.js";
import { drawProducts, sumInWords } from "./products.js";

const TURNS = { PageUp: -1, PageDown: 1 };

export default class Filters extends Part {
  places = []; // what `drawMaps` last drew where

  constructor(player) {
    super();
    Object.assign(this, { player, chooser: new Chooser(player) });
    this.maps = new Surface(() => player.invalidate(), "gn-maps");
    this.products = new Surface(() => player.invalidate());
    Object.assign(this.maps.canvas, {
      tabIndex: 0,
      onpointermove: (event) => this.point(event),
      onclick: (event) => this.point(event, true),
      onkeydown: (event) => this.key(event),
    });
    this.caption = el("p", { class: "gn-caption" }, "Computing the feature maps…");
    this.element = el(
      "div",
      { class: "gn-tab gn-filters" },
      this.chooser.picker,
      el("div", { class: "gn-beside" }, this.chooser.desk, this.maps.element),
      this.products.element,
      this.caption,
    );
  }

  choose(map) {
    if (map[0] !== this.look.layer + 1) this.cell = undefined;
    this.player.setLook("map", map.join(), "1,1");
  }

  point(event, isClick) {
    const [across, down] = this.maps.locate(event);
    const isOver = ({ x, y, size }) =>
      across >= x && across < x + size && down >= y && down < y + size;
    const place = this.places.find(isOver);
    if (isClick && place?.map) this.choose(place.map);
    if (!place?.cellAt) return;
    this.slide(place.cellAt([(down - place.y) / place.size, (across - place.x) / place.size]));
  }

  key(event) {
    if (!this.places.length || !(ARROWS[event.key] || TURNS[event.key])) return;
    event.preventDefault();
    const { cell, layers, layer, filter } = this.look;
    if (ARROWS[event.key]) {
      const [[row, column], [across, down]] = [this.cell ?? cell, ARROWS[event.key]];
      return this.slide([row + down, column + across]);
    }
    const all = this.places.flatMap(({ map }) => (map ? [map] : []));
    this.choose(all.at(((layer ? layers[0].count : 0) + filter + TURNS[event.key]) % all.length));
  }

  slide(cell) {
    const { side } = this.look.layers[this.look.layer];
    this.cell = cell.map((at) => Math.max(0, Math.min(at, side - 1)));
  }

  /** Only one request is sent at a time, so a busy server is asked less often. */
  async supply(playback) {
    const [{ isDrawn, strokes, row }, { run }] = [this.chooser, playback];
    const map = /^([12]),([1-9]|[1-5]\d)$/.exec(this.player.look("map"))?.slice(1).map(Number);
    const source = isDrawn ? { strokes } : { example: row + 1 };
    const question = { step: stepShown(playback), map, cell: this.cell, ...source };
    const key = run + JSON.stringify(question);
    if (this.channel.busy || key === this.had) return;
    const request = { view: "filters", link: link(), run: this.fixed?.run, ...question };
    const answer = await this.channel.ask(request);
    if (!answer) return;
    const { header, arrays } = answer;
    if (header.share === undefined) this.had = key;
    if (header.fixed) this.fixed = { ...header.fixed, ...group(arrays, "fixed"), run: header.run };
    this.look = { ...header, ...arrays, isBlank: isDrawn && !strokes.length };
    this.player.invalidate();
  }

  show({ scene, run }, _, isNews) {
    const { look } = this;
    if (!isNews || !look) return;
    if (this.fixed?.run === run) this.chooser.show(scene, this.fixed);
    this.element.classList.toggle("gn-stale", look.run !== run);
    if (look.layers && !look.isBlank) {
      this.places = drawMaps(this.maps, look);
      drawProducts(this.products, look);
      return setSentence(this.caption, sumInWords(look, scene.activationFacts.label));
    }
    this.places = [];
    for (const surface of [this.maps, this.products]) surface.begin();
    const waiting = `Retraining to this step: ${percent(look.share, 0)}`;
    setSentence(
      this.caption,
      look.problem ?? (look.isBlank ? "Draw a digit in the square." : waiting),
    );
  }
}
