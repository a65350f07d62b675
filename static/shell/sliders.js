/** The three main sliders. Held, one asks the player for previews; released, it edits the address. */

import { edit, onPlace } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { hold } from "../lib/hold.js";
import { setLabel } from "../lib/terms.js";
import { ValueBox } from "../lib/value-box.js";

class Slider {
  constructor(name) {
    this.stops = [];
    [this.label, this.help] = [el("span"), el("p", { class: "gn-hint" })];
    this.value = new ValueBox((text) => this.send(text));
    this.input = el("input", {
      type: "range",
      min: 0,
      id: `gn-slider-${name}`,
      onpointerdown: () => this.take(),
      oninput: () => this.move(),
      onchange: () => this.release(),
      onpointerup: () => this.letGo(),
      onpointercancel: () => this.letGo(),
      onblur: () => this.letGo(),
    });
    const title = el("label", { for: this.input.id }, this.label);
    const content = [title, this.input, this.value.element, this.help];
    this.element = el("div", { class: "gn-setting", hidden: "" }, ...content);
  }

  show(described) {
    this.described = described;
    if (this.held) return; // the hand on it decides, until it lets go
    // A link's own value keeps its stop, so that a slider moved off it can be moved back.
    const kept = described.edit === "width" ? [] : this.stops;
    this.stops = [...new Set([...described.stops, ...kept])].sort((a, b) => a - b);
    this.input.max = this.stops.length - 1;
    this.input.value = this.at = this.stops.indexOf(described.value);
    this.element.hidden = false;
    setLabel(this.label, described.label);
    setLabel(this.help, described.help);
    this.showValue();
  }

  showValue() {
    this.input.ariaValueText = this.stops[this.input.value];
    this.value.show(this.described.label, this.stops[this.input.value]);
  }

  take() {
    this.held = true;
    this.move();
  }

  move() {
    this.showValue();
    if (!this.held) return;
    const [{ family, edit }, { stops }] = [this.described, this];
    hold.now = { family, edit, stops, at: Number(this.input.value), from: this.at };
  }

  /** A press that ends where it began brings no `change`. */
  letGo() {
    if (!this.held) return;
    if (Number(this.input.value) !== this.at) return this.release();
    this.held = hold.now = null;
    this.show(this.described);
  }

  release() {
    if (this.held) hold.now = null;
    this.held = false;
    if (Number(this.input.value) === this.at) return;
    this.at = Number(this.input.value);
    this.send(this.stops[this.at]);
  }

  send(text) {
    edit({ [`set_${this.described.edit}`]: text });
  }
}

export default class Sliders {
  /** @param {{names: string[], upright?: boolean}} options */
  constructor(root, options) {
    this.root = root;
    root.classList.add("gn-sliders");
    this.update(options);
  }

  update({ names, upright = false }) {
    this.root.dataset.upright = upright;
    if (String(names) === this.names) return;
    this.destroy();
    this.names = String(names);
    const sliders = names.map((name) => new Slider(name));
    this.root.replaceChildren(...sliders.map((slider) => slider.element));
    this.stop = onPlace((place) => {
      if (!place.sliders) return; // the first answer was a problem, which the page's notes show
      for (const [at, name] of names.entries()) sliders[at].show(place.sliders[name]);
    });
  }

  destroy() {
    hold.now = null;
    this.stop?.();
  }
}
