/** The Train page, as nn_core/live/views/forms.py describes it. */

import { changed, edit, link, onAddress, parameters } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";
import { Channel } from "../lib/transport.js";
import { picking } from "../shell/navigation.js";
import { Fields } from "./fields.js";
import { dialog, menu } from "./overlays.js";
import { entering, leaving } from "./projector.js";
import { needsTheApp } from "./the-app.js";

function pick(name) {
  edit(picking(name));
}

export default class Train {
  /** @param frame see frame.js */
  constructor(main, frame) {
    Object.assign(this, { main, frame, channel: new Channel(), menus: new Map() });
    const part = (name, more) => el("div", { class: `site-${name}`, ...more });
    this.datasets = part("datasets", { role: "group", "aria-label": "Data set" });
    this.handout = el("div");
    [this.sliders, this.more, this.player] = ["sliders", "more", "player"].map((n) => part(n));
    this.controls = el("div", { class: "site-controls" }, this.sliders, this.more);
    const stage = el("div", { class: "site-stage" }, this.controls, this.player);
    main.append(el("div", { class: "site-train" }, this.datasets, stage));
    this.unfollow = onAddress(() => this.follow());
    this.follow();
  }

  async follow() {
    const { header } = (await this.channel.ask({ view: "train-page", link: link() })) ?? {};
    if (!header) return;
    if (header.problem) return this.frame.show({ notes: [header.problem] });
    const { projecting, is_handout: isHandout, shown, notes, sliders } = header;
    this.described = header;
    const actions = this.actions(header);
    this.frame.show({ notes, projecting, navigation: !projecting && !isHandout, actions });
    this.showDatasets(header);
    this.showMenus(header.menus);
    this.datasets.hidden = !shown.includes("dataset");
    this.more.hidden = !shown.includes("more");
    this.controls.hidden = this.more.hidden && !sliders.length;
    mount(this.sliders, "shell/sliders", { names: sliders });
    if (header.datasets.some(([name]) => name === header.dataset)) {
      this.absent = this.absent?.remove();
      mount(this.player, "train/player", { ...header.player, mistakes: false });
    } else {
      unmount(this.player);
      this.absent ??= this.player.appendChild(needsTheApp("A table of your own needs"));
    }
  }

  showDatasets({ datasets, dataset }) {
    const button = ([name, label]) => {
      const src = new URL(`../datasets/${name}.png`, import.meta.url);
      return el("button", { name, onclick: () => pick(name) }, el("img", { src, alt: "" }), label);
    };
    if (!this.datasets.firstChild) {
      this.datasets.append(el("b", {}, "Data set"), ...datasets.map(button));
    }
    for (const each of this.datasets.querySelectorAll("button")) {
      each.setAttribute("aria-pressed", each.name === dataset);
    }
  }

  showMenus(menus) {
    for (const [label, fields] of Object.entries(menus)) {
      if (!this.menus.has(label)) {
        const list = new Fields((field, value) => {
          if (field.closes) element.open = false;
          edit(typeof value === "string" ? { [`set_${field.name}`]: value } : value);
        });
        const element = this.more.appendChild(menu(label, list.element));
        this.menus.set(label, list);
      }
      this.menus.get(label).show(fields);
    }
  }

  actions({ projecting, files, keepable, sliders }) {
    this.kept ??= new Fields((_, names) => edit({ sliders: names || "none" }));
    this.kept.show([
      { kind: "several", label: "Sliders:", options: keepable, value: String(sliders) },
    ]);
    const button = (label, onclick) => el("button", { onclick }, label);
    const saver = ([kind, label]) =>
      button(label, () => this.frame.download(label, { view: "save", kind }));
    this.projectorActions ??= [this.kept.element, ...leaving("Space plays, → steps, R restarts")];
    this.usualActions ??= [
      button("Share", () => this.share()),
      menu(
        "Save",
        el("div", { class: "site-buttons" }, ...Object.entries(files).map(saver)),
        needsTheApp("Figures, models, code, tables of your own, Compare and Draw need"),
      ),
      entering(),
    ];
    return projecting ? this.projectorActions : this.usualActions;
  }

  async share() {
    const { link, looks, choices } = this.described.share;
    const { handout } = this;
    // A recorded description was made without them.
    const picked = Object.fromEntries(looks.map((name) => [name, parameters().get(name)]));
    const advice = "Put the published folder on a web host, and share from there.";
    const note = ({ name, options, none }, text) => {
      picked[name] = text.split(",").length === options.length ? null : text || none;
    };
    const renew = () => mount(handout, "shell/handout", { link: changed(link, picked), advice });
    const fields = new Fields((field, text) => {
      note(field, text);
      renew();
    });
    fields.show(choices);
    for (const field of choices) note(field, field.value);
    const rounding =
      "A browser rounds differently from the full app, so the same run's figures can differ " +
      "slightly there, and by more if the run is long or unstable.";
    const caution = el("p", { class: "gn-hint" }, rounding);
    const closing = dialog(this.main, "Share this run", fields.element, handout, caution);
    renew();
    await closing;
    unmount(handout);
  }

  retheme() {
    if (this.described) this.follow();
  }

  destroy() {
    this.channel.cancel();
    this.unfollow();
    for (const host of [this.sliders, this.player, this.handout]) unmount(host);
  }
}
