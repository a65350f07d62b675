/** The Draw page, as nn_core/live/address/forms/draw.py describes it. */

import { link, onAddress } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { setSentence } from "../lib/terms.js";
import { Part } from "../lib/view.js";
import { Fields } from "./fields.js";
import { Slot } from "./slot.js";
import { needsTheApp } from "./the-app.js";

export default class Draw extends Part {
  /** @param frame see frame.js */
  constructor(main, frame) {
    super();
    Object.assign(this, { main, frame, tabs: new Fields(), stage: new Slot("draw") });
    this.purpose = el("p", { class: "gn-hint site-purpose" });
    const lacking = needsTheApp("Photos and saved models need");
    this.tools = el("div", { class: "site-tools" }, this.tabs.element, this.purpose, lacking);
    this.stops.push(onAddress(() => this.follow()));
    this.follow();
  }

  async follow() {
    const { header } = (await this.channel.ask({ view: "draw-page", link: link() })) ?? {};
    if (!header) return;
    this.frame.show({ notes: header.problem ? [header.problem] : [] });
    if (header.problem) return;
    if (!this.main.firstChild) this.main.append(this.tools, this.stage.element);
    this.tabs.show([header.tabs]);
    setSentence(this.purpose, header.purpose);
    this.stage.show(header.main);
  }
}
