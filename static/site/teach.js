/** The teacher's page, as nn_core/live/address/forms/teach.py describes it. */

import { edit, onAddress, parameters } from "../lib/address.js";
import { el, Tabs } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";
import { Part } from "../lib/view.js";
import { editsOf } from "./fields.js";
import { needsTheApp } from "./the-app.js";

export default class Teach extends Part {
  constructor(main) {
    super();
    Object.assign(this, { main, host: el("div") });
    this.begin();
  }

  /** The empty link's description is recorded, and only its chosen part depends on the address. */
  async begin() {
    const { header } = (await this.channel.ask({ view: "teach-page", link: "" })) ?? {};
    if (!header?.parts) return;
    this.form = header;
    this.tabs = new Tabs(header.parts.label, (part) => edit(editsOf(header.parts, part)));
    Object.assign(this.tabs.element.style, { marginBlock: "0.6em 1em", flexWrap: "wrap" });
    this.main.append(this.tabs.element, this.host);
    this.stops.push(onAddress(() => this.follow()));
    this.follow();
  }

  follow() {
    const { options, parameter, value } = this.form.parts;
    const part = options.find(([name]) => name === parameters().get(parameter))?.[0] ?? value;
    if (part === this.part) return;
    this.part = part;
    const view = this.form.views[part];
    this.tabs.show(Object.fromEntries(options), part);
    unmount(this.host);
    this.host.replaceChildren(view ? "" : needsTheApp("A live board needs"));
    if (view) mount(this.host, view.path, view.options);
  }
}
