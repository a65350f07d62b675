/** Beside the editor: the sliders and the player, and whose code is training it. */

import { edit, link, parameters } from "../lib/address.js";
import { el, setText, Tabs } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";
import { Channel } from "../lib/transport.js";
import { Part } from "../lib/view.js";
import { visit } from "./steps.js";

const WATCHING = { panels: ["network", "result", "curves"] }; // with no tools and no painting
const BUILT_IN = "Glassnet's built-in functions are training this network.";
const STATES = { yours: "Yours:", "built in": "Built in:" }; // a piece that is unused is left out

export class Network extends Part {
  /** @param {import("./runner.js").Runner} runner */
  constructor(runner) {
    super();
    this.runner = runner;
    this.channel = new Channel((request, signal) => runner.carry(request, signal));
    this.says = el("p", { role: "status", "data-testid": "whose" });
    this.pieces = el("dl", { class: "gn-row gn-pieces" });
    this.datasets = new Tabs("Data set", (name) => this.choose(name));
    [this.sliders, this.player] = [el("div"), el("div", { class: "gn-code-player" })];
    const heading = el("div", { class: "gn-row" }, this.says, this.datasets.element);
    const parts = [heading, this.pieces, this.sliders, this.player];
    this.element = el("div", { class: "gn-stack gn-code-network" }, ...parts);
    this.stops.push(() => [this.sliders, this.player].forEach(unmount));
  }

  choose(dataset) {
    if (this.links) visit(this.links[dataset]);
    else edit({ set_dataset: dataset });
  }

  /**
   * @param exercise as the view `exercises` describes it; or its free page
   * @param {[string, string][]} datasets the names and labels of those on offer
   */
  show({ name, sliders, links }, datasets) {
    const here = parameters();
    Object.assign(this, { links, names: sliders });
    this.datasets.show(
      Object.fromEntries(datasets),
      here.get("set_dataset") ?? here.get("dataset"),
    );
    this.follow(name);
  }

  /** Put the views in place, or give them the page's new colours. */
  mount() {
    mount(this.sliders, "shell/sliders", { names: this.names });
    mount(this.player, "train/player", WATCHING);
  }

  /** Ask Python whose code the run uses. Until it answers, nothing is claimed. */
  async follow(current) {
    const { code, isUsable, hasFailed } = this.runner;
    const request = { view: "pieces", link: link(), code: code ?? { current, sources: {} } };
    const subject = JSON.stringify([request, isUsable, hasFailed]);
    if (subject === this.subject) return;
    const isOtherCode = JSON.stringify(request.code) !== JSON.stringify(this.code);
    Object.assign(this, { subject, code: request.code });
    if (!code || isOtherCode) setText(this.says, code ? "Starting your code…" : BUILT_IN);
    if (isOtherCode || !isUsable) this.pieces.replaceChildren();
    const answer = isUsable ? await this.channel.ask(request) : this.channel.cancel();
    if (!answer) return;
    const { pieces = [], says, isStopped } = answer.header;
    if (isStopped) this.subject = null;
    if (hasFailed) setText(this.says, "Your code stopped with an error, so training has stopped.");
    else if (code) setText(this.says, says ?? "Your code is not training this network.");
    const group = ([state, title]) => {
      const found = pieces.filter((piece) => piece.state === state);
      const items = found.map(({ label }) => el("dd", { "data-state": state }, label));
      return items.length ? [el("dt", {}, title), ...items] : [];
    };
    this.pieces.replaceChildren(...Object.entries(STATES).flatMap(group));
  }
}
