/** The Train page, as nn_core/live/address/forms/train.py describes it. */

import { changed, edit, link, onAddress, parameters } from "../lib/address.js";
import { el, showDialog } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";
import { Part } from "../lib/view.js";
import { download } from "../shell/downloads.js";
import { picking } from "../shell/navigation.js";
import { editsOf, Fields } from "./fields.js";
import { menu } from "./overlays.js";
import { Projector } from "./projector.js";
import { needsTheApp } from "./the-app.js";

export default class Train extends Part {
  /** @param frame see frame.js */
  constructor(main, frame) {
    super();
    Object.assign(this, { main, frame, menus: new Map() });
    const part = (name, more) => el("div", { class: `site-${name}`, ...more });
    this.datasets = part("datasets", { role: "group" });
    [this.kept, this.projector] = [new Fields(), new Projector()];
    [this.sliders, this.more, this.player] = ["sliders", "more", "player"].map((n) => part(n));
    this.pictures = part("pictures");
    this.controls = el("div", { class: "site-controls" }, this.sliders, this.more);
    const stage = el("div", { class: "site-stage" }, this.controls, this.pictures, this.player);
    [this.welcome, this.pin, this.save] = ["welcome", "pin", "save"].map((name) => part(name));
    main.append(this.welcome, el("div", { class: "site-train" }, this.datasets, stage));
    this.stops.push(onAddress(() => this.follow()));
    this.follow();
  }

  async follow() {
    const { header } = (await this.channel.ask({ view: "train-page", link: link() })) ?? {};
    if (!header) return;
    if (header.problem) return this.frame.show({ notes: [header.problem] });
    const { notes, navigation, datasets, menus, views, projector } = header;
    this.described = header;
    this.frame.show({ notes, navigation, projecting: projector.on, actions: this.actions(header) });
    if (datasets) this.showDatasets(datasets);
    this.showMenus(menus);
    this.datasets.hidden = !datasets;
    this.more.hidden = !Object.keys(menus).length;
    this.controls.hidden = this.more.hidden && !views.sliders;
    this.welcome.hidden = !views.welcome;
    this.pin.hidden = !views.pin;
    for (const name of ["welcome", "sliders", "pictures", "player", "pin"]) {
      if (views[name]) mount(this[name], views[name].path, views[name].options);
      else unmount(this[name]);
    }
    if (views.player) this.absent = this.absent?.remove();
    else this.absent ??= this.player.appendChild(needsTheApp("A table of your own needs"));
  }

  showDatasets({ label, parts, value }) {
    const button = ([name, text]) => {
      const src = new URL(`../datasets/${name}.png`, import.meta.url);
      const onclick = () => edit(picking(name));
      return el("button", { name, onclick }, el("img", { src, alt: "" }), text);
    };
    if (!this.datasets.firstChild) {
      this.datasets.setAttribute("aria-label", label);
      const group = ({ label, options }) =>
        el(
          "div",
          { role: "group", "aria-label": label },
          el("b", {}, label),
          ...options.map(button),
        );
      this.datasets.append(...parts.map(group));
    }
    for (const each of this.datasets.querySelectorAll("button")) {
      each.setAttribute("aria-pressed", each.name === value);
    }
  }

  showMenus(menus) {
    for (const [label, fields] of Object.entries(menus)) {
      if (!this.menus.has(label)) {
        const list = new Fields((edits, field) => {
          if (field.closes) element.open = false;
          edit(edits);
        });
        const element = this.more.appendChild(menu(label, list.element));
        this.menus.set(label, list);
      }
      this.menus.get(label).show(fields);
    }
  }

  actions({ projector, kept, save }) {
    this.kept.show([kept]);
    this.projector.show(projector);
    this.showSave(save);
    this.usualActions ??= [
      this.pin,
      el("button", { onclick: () => this.share() }, "Share"),
      menu("Save", this.save),
    ];
    return [
      ...(projector.on ? [this.kept.element] : this.usualActions),
      ...this.projector.elements,
    ];
  }

  /** The buttons are made again only if they differ, so that one keeps the focus. */
  showSave({ files, note, lacking }) {
    if (JSON.stringify(files) === this.offered) return;
    this.offered = JSON.stringify(files);
    const button = ([kind, label]) =>
      el("button", { onclick: () => download(label, { view: "save", kind }) }, label);
    this.save.replaceChildren(
      el("div", { class: "site-buttons" }, ...Object.entries(files).map(button)),
      note && el("p", { class: "gn-hint" }, note),
      needsTheApp(lacking),
    );
  }

  share() {
    const { title, link, looks, fields, note, handout: more } = this.described.share;
    const handout = el("div");
    // A recorded description was made without them.
    const picked = Object.fromEntries(looks.map((name) => [name, parameters().get(name)]));
    const advice = "Put the published folder on a web host, and share from there.";
    const renew = () =>
      mount(handout, "shell/handout", { ...more, link: changed(link, picked), advice });
    const choices = new Fields((edits) => {
      Object.assign(picked, edits);
      renew();
    });
    choices.show(fields);
    Object.assign(picked, ...fields.map((field) => editsOf(field, field.value)));
    const caution = el("p", { class: "gn-hint" }, note);
    const box = showDialog(this.main, title, choices.element, handout, caution);
    box.addEventListener("close", () => unmount(handout));
    renew();
  }
}
