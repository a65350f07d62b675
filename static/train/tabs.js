/** The first panel's tabs. A tab's code, in static/train/tabs, is fetched only when it is opened. */

import { el, panel, Tabs } from "../lib/dom.js";
import { loadSheet } from "../lib/mount.js";

/** The pictures under Layers. Each is a value of the address's `tab`. */
export const LAYER_TABS = {
  gradients: "Gradients",
  outputs: "Outputs",
  weights: "Weights",
  activation: "Activation",
  example: "One example",
};

/** Stands in for a tab whose code did not come. A browser tries again only after a reload. */
class Missing {
  constructor() {
    const reload = el("button", { onclick: () => location.reload() }, "Reload");
    const text =
      "This tab could not be loaded. Glassnet may have been updated, or be out of reach. ";
    this.element = el("p", { role: "alert" }, text, reload);
  }

  supply() {}
  show() {}
  stop() {}
}

/**
 * A tab is a class with `new Tab(player)`, an `element`, `stop()`, and two methods that are called
 * before a paint: `supply(playback)` if the playback is the address's, and `show(playback,
 * share, isNews)`, where `isNews` is false if only the easing has moved on. A tab may leave figures for
 * the readout in `measured`.
 */
export class PictureTabs {
  constructor(player) {
    this.player = player;
    this.tabs = new Tabs("Picture", (name) => {
      this.pressedAt = this.tabs.element.getBoundingClientRect().top;
      player.setLook("tab", name, "network");
    });
    this.element = panel("gn-inside", el("header"));
    this.element.hidden = true;
  }

  /** Open the tab that the address names, if the run and the link have such a tab. */
  follow({ hand }) {
    const { view, allowed, stage } = this.player;
    const labels = { network: "Network" };
    if (!allowed.recorded && allowed.panels.includes("network")) {
      if (view.diagram && hand) labels.hand = "By hand";
      if (this.player.staged.conv) labels.filters = "Filters";
      else labels.landscape = "Landscape";
      Object.assign(labels, { layers: "Layers", mistakes: "Mistakes" });
      if (this.player.staged.isPictures) labels.try = "Try it";
    }
    const asked = this.player.look("tab");
    const wanted = Object.hasOwn(LAYER_TABS, asked) ? "layers" : asked;
    const name = Object.hasOwn(labels, wanted) ? wanted : "network";
    this.tabs.show(labels, name);
    if (name === this.name && view === this.view) return;
    this.stop();
    Object.assign(this, { name, view });
    stage.dataset.tab = name;
    stage.dataset.leads = "tab" in this.player.feed.options.looks;
    this.element.hidden = name === "network" || name === "hand";
    this.element.replaceChildren(this.element.firstChild);
    const focused = this.tabs.element.querySelector(":focus");
    (this.element.hidden ? view.heading : this.element.firstChild).prepend(this.tabs.element);
    focused?.focus();
    // On a phone the Mistakes tab is next to the boundary, and the others are further down.
    const moved = Math.abs(this.tabs.element.getBoundingClientRect().top - this.pressedAt);
    if (moved > innerHeight / 10) this.tabs.element.scrollIntoView({ block: "center" });
    this.pressedAt = undefined;
    if (name !== "network") this.open(name);
  }

  async open(name) {
    const loading = [import(`./tabs/${name}.js`), loadSheet("train/tabs/tabs.css")];
    if (name === "mistakes") loading.push(loadSheet("train/tabs/mistakes.css"));
    this.loading = loading;
    const [{ default: Tab }] = await Promise.all(loading).catch(() => [{ default: Missing }]);
    if (this.loading !== loading) return;
    this.tab = new Tab(this.player);
    (this.element.hidden ? this.view.diagram : this).element.append(this.tab.element);
    this.player.invalidate();
  }

  stop() {
    this.tab?.stop();
    this.tab?.element.remove();
    this.tab = this.loading = this.name = null;
  }
}
