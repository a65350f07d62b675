/** The run on screen, under the controls that students will get. */

import { el } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";
import { Part } from "../lib/view.js";
import { Fields } from "../site/fields.js";

export class Stage extends Part {
  /** @param options for the player */
  constructor(options) {
    super();
    Object.assign(this, { options, fields: new Fields(), sliders: el("div") });
    this.player = el("div", { class: "gn-maker-player" });
    const controls = el("div", { class: "gn-maker-controls" }, this.sliders, this.fields.element);
    this.element = el("div", { class: "gn-maker-stage" }, controls, this.player);
    this.stops.push(() => this.show(null));
  }

  /** With nothing, it stops the run. */
  show(heard) {
    const { sliders: names = [], fields = [] } = heard ?? {};
    this.element.hidden = !heard;
    if (heard) mount(this.player, "train/player", this.options);
    else unmount(this.player);
    if (names.length) mount(this.sliders, "shell/sliders", { names });
    else unmount(this.sliders);
    this.fields.show(fields);
    this.sliders.style.setProperty("--count", names.length);
    this.fields.element.style.setProperty("--count", fields.length);
    [this.sliders.hidden, this.fields.element.hidden] = [!names.length, !fields.length];
  }
}
