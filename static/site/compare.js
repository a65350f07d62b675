/** The Compare page, as nn_core/live/address/forms/compare.py describes it. */

import { changed, edit, link, onAddress, parameters } from "../lib/address.js";
import { el, setText, showText } from "../lib/dom.js";
import { pins } from "../lib/pinned.js";
import { setSentence } from "../lib/terms.js";
import { Part } from "../lib/view.js";
import { download } from "../shell/downloads.js";
import { Fields } from "./fields.js";
import { menu } from "./overlays.js";
import { Slot } from "./slot.js";
import { needsTheApp } from "./the-app.js";

/** The address's link. If it names neither a view nor any pins, the visitor's own pins decide. */
function linkWithPins() {
  const isNamed = ["view", "pin"].some((name) => parameters().has(name));
  return isNamed ? link() : changed(link(), { pin: pins() });
}

class SweepForm {
  constructor() {
    this.lists = { rows: new Fields(), columns: new Fields(), judging: new Fields() };
    this.run = el("button", { class: "gn-primary", onclick: () => edit(this.edits) });
    const lists = Object.values(this.lists).map((list) => list.element);
    this.element = el("div", { class: "site-sweep" }, ...lists, this.run);
  }

  show(form) {
    this.element.hidden = !form;
    if (!form) return;
    const fields = { ...form.axes, judging: form.judging };
    for (const [name, list] of Object.entries(this.lists)) list.show(fields[name]);
    setText(this.run, form.run.label);
    this.edits = form.run.edits;
  }
}

export default class Compare extends Part {
  /** @param frame see frame.js */
  constructor(main, frame) {
    super();
    Object.assign(this, { main, frame, choices: new Fields(), sweep: new SweepForm() });
    this.slots = { sliders: new Slot("fixed"), pin: new Slot("pin"), main: new Slot("stage") };
    this.purpose = el("p", { class: "gn-hint site-purpose" });
    this.note = el("p", { class: "gn-hint" });
    this.noTable = needsTheApp("A table of your own needs");
    this.files = el("div", { class: "site-buttons" });
    this.download = menu("Download", this.files, needsTheApp("PNG and SVG figures need"));
    const { sliders, pin, main: stage } = this.slots;
    const controls = [this.choices, this.sweep, sliders, pin].map((each) => each.element);
    const side = el("div", { class: "site-side" }, ...controls, this.note);
    this.element = el("div", { class: "site-compare" }, side, stage.element, this.noTable);
    this.stops.push(onAddress(() => this.follow()));
    this.follow();
  }

  async follow() {
    const request = { view: "compare-page", link: linkWithPins() };
    const { header } = (await this.channel.ask(request)) ?? {};
    if (!header) return;
    if (header.problem) return this.frame.show({ notes: [header.problem] });
    const { tabs, dataset, sweep, views, purpose, note, files } = header;
    if (!this.main.firstChild) this.main.append(this.element);
    this.frame.show({ actions: views.main ? [this.purpose, this.download] : [] });
    this.download.hidden = !Object.keys(files).length;
    this.choices.show(dataset ? [tabs, dataset] : [tabs]);
    this.sweep.show(sweep);
    for (const [name, slot] of Object.entries(this.slots)) slot.show(views[name]);
    this.noTable.hidden = Boolean(views.main);
    setSentence(this.purpose, purpose);
    showText(this.note, note);
    this.view = tabs.value;
    if (!this.files.firstChild) this.files.append(...Object.entries(files).map(this.saver));
  }

  saver = ([kind, label]) => {
    const onclick = () => download(label, { view: `${this.view}-file`, kind });
    return el("button", { onclick }, label);
  };
}
