/** Shown in place of a network's predictions: why there are none, or its training's progress. */

import { link } from "../lib/address.js";
import { el, setText, showText } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { Part } from "../lib/view.js";

export class Notice extends Part {
  /** @param {() => void} onReady called when the visitor's network has been trained */
  constructor(onReady) {
    super();
    this.onReady = onReady;
    this.text = el("p", { role: "status" });
    this.bar = el("progress", { "aria-label": "Progress" });
    this.button = el("button", {
      onclick: () => (this.channel.busy ? this.pause() : this.train(true)),
    });
    this.element = el(
      "div",
      { class: "gn-reader-notice", hidden: "" },
      this.text,
      this.bar,
      this.button,
    );
  }

  /** Follow a reply: see nn_core/live/views/draw/readers.py. An `untrained` network is trained from here. */
  show({ untrained, problem, share }) {
    if (untrained && untrained === this.run) return;
    this.stop();
    this.run = untrained;
    if (untrained) {
      this.link = link();
      this.say("");
      this.train(false);
    } else this.say(share === undefined ? problem : "Predicting the test digits…", share);
  }

  say(text, share, action) {
    this.element.hidden = !text;
    setText(this.text, text ?? "");
    this.bar.hidden = share === undefined;
    this.bar.value = share ?? 0;
    showText(this.button, action);
  }

  async train(agreed) {
    if (this.bar.hidden) this.say("Training your network…", 0, agreed ? "Stop" : "");
    const answer = await this.channel.ask({ view: "reader", link: this.link, agreed });
    if (!answer) return;
    const { ready, problem, consent, share, seconds } = answer.header;
    if (ready) {
      this.run = undefined;
      this.onReady();
    } else if (consent) {
      const text = `Your network needs about ${duration(seconds)} of training, with this page open.`;
      this.say(text, undefined, "Train it");
    } else if (problem) this.say(problem);
    else {
      const text = `Training your network: about ${duration(seconds)} to go`;
      this.say(text, share, agreed ? "Stop" : "");
      this.train(agreed);
    }
  }

  pause() {
    this.stop();
    this.say("Training is stopped.", undefined, "Train it");
  }
}
