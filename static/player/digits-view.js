/** The pictures for MNIST: an image for each digit, the first layer, and some test digits. */

import { drawDigit, drawSigned, ScaleLegend, tileGrid } from "../charts/tiles.js";
import { edit } from "../lib/address.js";
import { classColour, theme } from "../lib/colours.js";
import { el, panel, Surface, setText, Tabs } from "../lib/dom.js";
import { count, number, percent } from "../lib/format.js";

export class DigitsView {
  constructor(redraw) {
    const refresh = () => {
      this.sampled = null;
      redraw();
    };
    [this.classes, this.nodes, this.samples] = [0, 1, 2].map(() => new Surface(refresh));
    this.scale = new ScaleLegend("against the digit", "for it");
    this.nodeScale = new ScaleLegend();
    this.title = el("h2");
    this.nodesTitle = el("h2");
    this.samplesTitle = el("h2");
    this.meaning = el("span");
    this.tabs = new Tabs("Weights shown", (weights) => edit({ weights }));
    this.credit = el("span", { class: "gn-hint" });
    const legend = (scale, ...more) => el("div", { class: "gn-legend" }, scale.element, ...more);
    this.nodesPanel = panel(
      "gn-first-layer",
      this.nodesTitle,
      this.nodes.element,
      legend(this.nodeScale),
    );
    const heading = el("header", {}, this.samplesTitle, this.credit);
    this.heading = el("header");
    this.elements = [
      el(
        "div",
        { class: "gn-digits" },
        this.heading,
        this.nodesPanel,
        panel(
          "gn-class-images",
          el("header", {}, this.title, this.tabs.element),
          this.classes.element,
          legend(this.scale, this.meaning),
        ),
        panel("gn-samples", heading, this.samples.element),
      ),
    ];
  }

  setScene(scene) {
    this.scene = scene;
    this.sampled = null;
    const hasHidden = scene.sizes.length > 2;
    this.nodesPanel.hidden = !hasHidden;
    this.credit.textContent = scene.credit;
    const part = scene.judgedOn === "test" ? "Test" : "Validation";
    this.samplesTitle.textContent = `${part} digits, and its guesses`;
    this.title.textContent = hasHidden
      ? "Gradient of each digit’s score, on average"
      : "Weights: what each digit’s score looks for";
    this.tabs.show({ learned: "Learned", raw: "Raw" }, scene.raw ? "raw" : "learned");
  }

  show(frame, next, share) {
    // From a start of zeros, all is learned.
    this.tabs.element.hidden = !frame.left;
    const start = frame.left?.[0] < 1 ? "what is left of the start" : "start";
    const meaning = this.scene.raw ? "Raw: with the random start" : `Learned: now minus ${start}`;
    setText(this.meaning, frame.left ? meaning : "");
    this.isLearned = frame.left && !this.scene.raw;
    this.drawClasses(frame, next, share);
    if (frame.nodes) this.drawNodes(frame, next, share);
    if (frame !== this.sampled) this.drawSamples(frame);
  }

  drawClasses(frame, next, share) {
    const context = this.classes.begin();
    if (!context) return;
    const { width, height, em } = this.classes;
    context.font = this.classes.font(1.1, 700);
    context.textAlign = "center";
    context.fillStyle = theme.text;
    tileGrid(10, width, height, 1.25 * em, 6, [5, 4]).forEach(({ x, y, size }, digit) => {
      context.fillText(String(digit), x + size / 2, y + 0.6 * em);
      drawSigned(context, x, y + 1.25 * em, size, frame.tiles, digit, next.tiles, share);
    });
    this.scale.show(frame.limit[0], { saturated: true });
    const range = `colours span ±${number(frame.limit[0], 2)}`;
    this.classes.describe(
      `Ten images, one a digit, at step ${count(frame.scores.step)}: ${range}.`,
    );
  }

  drawNodes(frame, next, share) {
    const context = this.nodes.begin();
    if (!context) return;
    const [shown, all] = [frame.nodes.length / 784, this.scene.sizes[1]];
    const places = tileGrid(
      shown,
      this.nodes.width,
      this.nodes.height,
      0,
      3,
      [1, 2, 3, 4, 5, 6, 10],
    );
    places.forEach(({ x, y, size }, node) => {
      drawSigned(context, x, y, size, frame.nodes, node, next.nodes, share);
    });
    const title = `${this.isLearned ? "Learned by layer 1" : "First-layer weights"}${shown < all ? `, ${shown} of ${all}` : ""}`;
    setText(this.nodesTitle, title);
    this.nodeScale.show(frame.nodeLimit[0], { saturated: true });
    this.nodes.describe(`${title}: colours span ±${number(frame.nodeLimit[0], 2)}.`);
  }

  drawSamples(frame) {
    const context = this.samples.begin();
    if (!context) return;
    this.sampled = frame;
    const { width, height, em } = this.samples;
    const { digits, labels } = this.scene;
    const shown = width > 34 * em ? 16 : 12;
    let right = 0;
    context.textAlign = "center";
    tileGrid(shown, width, height, 2.1 * em, 4, [shown, shown / 2]).forEach(
      ({ x, y, size }, index) => {
        const isRight = frame.guesses[index] === labels[index];
        right += isRight;
        drawDigit(context, x, y, size, digits, index);
        if (!isRight) {
          context.strokeStyle = classColour(0);
          context.lineWidth = 3;
          context.strokeRect(x + 1.5, y + 1.5, size - 3, size - 3);
        }
        context.font = this.samples.font(1, 700);
        context.fillStyle = theme.text;
        context.fillText(
          `${frame.guesses[index]} ${isRight ? "✓" : "✗"}`,
          x + size / 2,
          y + size + 0.7 * em,
        );
        context.font = this.samples.font(0.85);
        context.fillStyle = theme.muted;
        context.fillText(percent(frame.odds[index], 0), x + size / 2, y + size + 1.65 * em);
      },
    );
    this.samples.describe(
      `${shown} ${this.scene.judgedOn} digits, of which the network reads ${right} correctly.`,
    );
  }
}
