/** The Try it tab: a new picture's class probabilities, and the evidence for them. */

import { drawDigit, drawSigned, ScaleLegend } from "../../charts/tiles.js";
import { link } from "../../lib/address.js";
import { el, Surface, setText } from "../../lib/dom.js";
import { count, percent } from "../../lib/format.js";
import { asText } from "../../lib/giving.js";
import { loadSheet } from "../../lib/mount.js";
import { setLabel } from "../../lib/terms.js";
import { Channel } from "../../lib/transport.js";
import { Part } from "../../lib/view.js";
import { choose, dropped } from "../pictures/files.js";
import { shrunkFile } from "../pictures/shrink.js";
import { Source } from "../pictures/source.js";
import { stepShown } from "./common.js";

const FRAME_MS = 150; // between the camera's frames
const PROMPTS = {
  camera: "Turn on the camera, and show it something.",
  drawing: "Draw something in the square.",
  files: "Choose a picture, or drop one on the square.",
};
const odds = (probability) => (probability > 0.99 ? ">99%" : percent(probability, 0));

export default class Try extends Part {
  /** The shrunk picture in base 64, and the last answer about it. */
  picture = null;
  reading = null;
  #due = 0; // when to take the camera's next frame

  constructor(player) {
    super();
    this.player = player;
    loadSheet("train/tabs/try.css");
    const onclick = () => choose({ accept: "image/*" }, (files) => this.open(files));
    const filePane = [
      el("button", { onclick }, "Choose a picture"),
      el("p", {}, "Or drop one here."),
    ];
    this.source = this.own(new Source("drawing", filePane, () => this.take(this.source.picture())));
    [this.seen, this.evidence] = [0, 1].map(() => new Surface(() => player.invalidate()));
    [this.answer, this.bars] = [
      el("p", { role: "status" }),
      el("ul", { "aria-label": "Probabilities" }),
    ];
    [this.caption, this.ends] = [el("p", { class: "gn-caption" }), [el("b"), el("b")]];
    this.scale = new ScaleLegend(...this.ends);
    const titles = [el("h3", {}, "What the network sees"), el("h3")];
    setLabel(titles[1], "Evidence: gradient × input");
    const pair = el(
      "div",
      { class: "gn-try-pair" },
      ...titles,
      this.seen.element,
      this.evidence.element,
    );
    const legend = el("div", { class: "gn-legend" }, this.scale.element);
    this.result = el(
      "div",
      { class: "gn-stack gn-try-result" },
      this.answer,
      this.bars,
      pair,
      legend,
    );
    const ondrop = (event) => {
      event.preventDefault();
      this.source.tabs.choose("files");
      this.open(dropped(event.dataTransfer, 1));
    };
    this.element = el(
      "div",
      { class: "gn-tab gn-try", ondrop, ondragover: (event) => event.preventDefault() },
      el("div", { class: "gn-beside" }, this.source.element, this.result),
      this.caption,
    );
  }

  take(pixels, problem) {
    this.picture = pixels && btoa(asText(pixels));
    if (!pixels) {
      this.channel.cancel();
      [this.reading, this.asked] = [problem && { problem }, null];
    }
    this.player.invalidate();
  }

  async open(files) {
    const [file] = await files;
    this.rules ??= (await new Channel().ask({ view: "try" })).header.rules;
    if (!file) return;
    const refuse = ({ message }) => this.take(null, `${file.path} was not read: ${message}.`);
    await shrunkFile(file, this.rules).then((pixels) => this.take(pixels), refuse);
  }

  /** Only one request is sent at a time, so a busy server is asked less often. */
  async supply(playback) {
    if (this.channel.busy) return;
    if (this.source.isLive && performance.now() > this.#due) {
      this.#due = performance.now() + FRAME_MS;
      this.take(this.source.picture());
    }
    const [{ picture, asked, reading }, { run }] = [this, playback];
    // Retraining keeps to its step, or it might never catch up with a run that plays.
    const isBehind = reading?.run === run && reading.share < 1 && asked.step < stepShown(playback);
    const step = isBehind ? asked.step : stepShown(playback);
    const key = [run, this.player.feed.options.off, step, picture].join();
    if (!picture || (key === asked?.key && reading?.share === undefined)) return;
    this.asked = { key, step };
    const answer = await this.channel.ask({
      view: "try",
      link: link(),
      step,
      earlier: asked?.step,
      picture,
    });
    if (!answer) return;
    const isPartial = answer.header.share !== undefined;
    const kept = isPartial ? reading?.run === run && reading : { picture };
    const isOld = isPartial && kept?.picture !== picture; // what is shown is another picture's
    this.reading = { ...kept, ...answer.header, ...answer.arrays, run, isOld };
    this.player.invalidate();
  }

  show({ scene, run }, _, isNews) {
    if (!isNews) return;
    const reading = this.reading?.run === run || !this.reading?.run ? (this.reading ?? {}) : {};
    const { probabilities, winner, rival, step, problem, share, isOld } = reading;
    this.result.classList.toggle("gn-old", Boolean(isOld));
    this.result.dataset.answer = probabilities ? scene.classes[winner] : "";
    this.answer.ariaLive = this.source.isLive ? "off" : "polite"; // too quick for a screen reader
    const bar = (name, at) =>
      el(
        "li",
        {
          class: at === winner && "gn-try-winner",
          style: `--share: ${percent(probabilities?.[at] ?? 0)}`,
        },
        el("span", {}, name),
        el("i"),
        el("span", {}, probabilities ? odds(probabilities[at]) : ""),
      );
    this.bars.replaceChildren(...scene.classes.map(bar));
    const waiting = this.picture
      ? `Retraining to this step: ${percent(share ?? 0, 0)}`
      : PROMPTS[this.source.kind];
    setText(
      this.answer,
      probabilities && !isOld ? `It predicts “${scene.classes[winner]}”.` : (problem ?? waiting),
    );
    setText(
      this.caption,
      probabilities ? this.explain(scene.classes, winner, rival, step, reading.limit) : "",
    );
    this.draw(this.seen, probabilities && "The picture, as the network sees it", (...place) =>
      drawDigit(...place, reading.pixels, 0, scene),
    );
    this.draw(this.evidence, probabilities && this.caption.textContent, (...place) =>
      drawSigned(...place, reading.evidence, 0),
    );
  }

  explain(classes, winner, rival, step, limit) {
    setText(this.ends[0], `for ${classes[rival]}`);
    setText(this.ends[1], `for ${classes[winner]}`);
    this.scale.show(limit, { saturated: true });
    return (
      `At step ${count(step)}, blue pixels count for “${classes[winner]}”, and orange ones for the runner-up, ` +
      `“${classes[rival]}”. The network must choose one of its classes, even for a picture of none of them.`
    );
  }

  draw(surface, description, paint) {
    const [context, { width, height }] = [surface.begin(), surface];
    const size = Math.floor(Math.min(width, height));
    surface.describe(description || "No picture yet");
    if (context && description) paint(context, (width - size) / 2, 0, size);
  }
}
