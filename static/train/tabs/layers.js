/** The Layers tab: it fetches each frame's layer statistics, and shows one picture of them. */

import { edit, link } from "../../lib/address.js";
import { el, setText, Tabs } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { setSentence } from "../../lib/terms.js";
import { Channel } from "../../lib/transport.js";
import { frameOf, group } from "../../lib/wire.js";
import { LAYER_TABS } from "../tabs.js";
import { Activation } from "./activation.js";
import { stepShown } from "./common.js";
import { Example } from "./example.js";
import { Gradients } from "./gradients.js";
import { Histograms } from "./histograms.js";

const PICTURES = {
  gradients: Gradients,
  outputs: Histograms,
  weights: Histograms,
  activation: Activation,
  example: Example,
};

/**
 * A picture is a class with `new Picture(player, name)`, an `element`, perhaps `supply(playback)`
 * and `stop()`, and `show({scene, fixed, record, records})`, which returns its caption.
 */
export default class Layers {
  constructor(player) {
    Object.assign(this, { player, channel: new Channel(), records: [] });
    this.tabs = new Tabs("What to show about the layers", (tab) => edit({ tab }));
    this.caption = el("p", { class: "gn-caption" });
    this.body = el("div", { class: "gn-tab" });
    this.element = el(
      "div",
      { class: "gn-tab gn-layers" },
      this.tabs.element,
      this.body,
      this.caption,
    );
  }

  /** Keep up with the frames that the playback holds. */
  async supply(playback) {
    const { run, frames, have } = playback;
    if (run !== this.run) {
      this.channel.cancel();
      Object.assign(this, { run, records: [], problem: null });
    }
    this.picture?.supply?.(playback);
    const { records } = this;
    if (this.channel.busy || this.problem || records.length >= frames.length) return;
    const request = { view: "layers", link: link(), run, have: records.length, step: have };
    const answer = await this.channel.ask(request);
    if (!answer) return;
    const { header, arrays } = answer;
    this.problem = header.problem;
    if (header.fixed) this.fixed = { ...header.fixed, ...group(arrays, "fixed") };
    header.steps?.forEach((step, at, { length }) => {
      records.push({ step, ...frameOf(arrays, at, length) });
    });
    this.player.invalidate();
  }

  show(playback, _, isNews) {
    if (!isNews) return; // statistics are never interpolated between frames
    const asked = this.player.look("tab");
    const name = Object.hasOwn(PICTURES, asked) ? asked : "gradients";
    if (name !== this.name) {
      this.picture?.stop?.();
      Object.assign(this, { name, picture: new PICTURES[name](this.player, name) });
      this.body.replaceChildren(this.picture.element);
      this.tabs.show(LAYER_TABS, name);
    }
    const [step, { scene, run }] = [stepShown(playback), playback];
    const records = run === this.run ? this.records.filter((record) => record.step <= step) : [];
    const record = records.at(-1);
    this.element.classList.toggle("gn-stale", record?.step !== step);
    if (this.problem) return setText(this.caption, this.problem);
    if (playback !== this.player.playback) {
      return setText(this.caption, "Let go of the slider to measure the layers with this value.");
    }
    if (!record) return setText(this.caption, "Measuring the layers…");
    const caption = this.picture.show({ scene, fixed: this.fixed, record, records });
    if (record.step !== step) {
      const behind = `These figures are from step ${count(record.step)}.`;
      return setText(this.caption, `${behind} Catching up to step ${count(step)}…`);
    }
    const isSilenced = this.player.feed.options.off.length > 0;
    // An example's caption may name a class of the visitor's own, which is no glossary term.
    const write = name === "example" && scene.dataset === "table" ? setText : setSentence;
    write(this.caption, caption + (isSilenced ? " Here no node is switched off." : ""));
  }

  stop() {
    this.channel.cancel();
    this.picture?.stop?.();
  }
}
