/** The Lessons page: the list, a lesson's question, or its words beside its run. */

import { link, onAddress } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { loadSheet, mount, unmount } from "../lib/mount.js";
import { Part } from "../lib/view.js";
import { Fields } from "./fields.js";
import { Projector } from "./projector.js";

export default class Lessons extends Part {
  /** @param frame see frame.js */
  constructor(main, frame) {
    super();
    loadSheet("lessons/lesson-page.css");
    Object.assign(this, { main, frame, hosts: {} });
    [this.fields, this.projector] = [new Fields(), new Projector()];
    this.controls = el("div", { class: "site-controls" });
    this.stops.push(onAddress(() => this.follow()));
    this.follow();
  }

  async follow() {
    const { header } = (await this.channel.ask({ view: "lessons-page", link: link() })) ?? {};
    if (!header) return;
    const { problem, notes = [problem], views = {}, fields = [], projector } = header;
    if (projector) this.projector.show(projector);
    const [projecting, actions] = [projector?.on, projector && this.projector.elements];
    this.frame.show({ notes, projecting, navigation: !projecting, actions });
    if (String(Object.keys(views)) !== String(Object.keys(this.hosts))) this.lay(views);
    for (const [name, { path, options }] of Object.entries(views))
      mount(this.hosts[name], path, options);
    this.fields.show(fields);
    this.controls.dataset.empty = !fields.length && !views.sliders;
    this.fields.element.style.setProperty("--count", fields.length);
    this.hosts.sliders?.style.setProperty("--count", views.sliders.options.names.length);
  }

  lay(views) {
    for (const host of Object.values(this.hosts)) unmount(host);
    const host = (name) => [name, el("div", { class: `site-${name}` })];
    this.hosts = Object.fromEntries(Object.keys(views).map(host));
    const { guide, sliders = "", player } = this.hosts;
    if (!guide) return this.main.replaceChildren(...Object.values(this.hosts));
    this.controls.replaceChildren(sliders, this.fields.element);
    const stage = el("div", { class: "site-stage" }, this.controls, player);
    this.main.replaceChildren(el("div", { class: "site-lesson" }, guide, stage));
  }
}
