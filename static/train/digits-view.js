/** The pictures for image data: one for each class, the first layer, and some test examples. */

import { drawDigit, drawSigned, IN_COLOUR, ScaleLegend, tileGrid } from "../charts/tiles.js";
import { edit } from "../lib/address.js";
import { classColour, theme } from "../lib/colours.js";
import { el, fitText, panel, Surface, setText, Tabs } from "../lib/dom.js";
import { count, number, percent } from "../lib/format.js";
import { setLabel } from "../lib/terms.js";

/** How many weights a network with filters has, beside the dense network that Draw uses. */
function weightBars({ all, inFilters, dense, denseLayers }) {
  const bar = (weights, text) => {
    const style = `width: ${percent(weights / Math.max(all, dense))}`;
    return el("div", {}, el("b", {}, count(weights)), ` ${text}`, el("i", { style }));
  };
  return [
    bar(all, `weights, ${count(inFilters)} in filters`),
    bar(dense, `in a dense ${denseLayers}`),
  ];
}

const [ODDS_EMS, NAME_EMS] = [3, 5]; // the room for a probability, and for a class's name

/** The numbers of columns in which the classes' images may be laid out. */
function columnsFor({ length }) {
  return [5, 4, 3, 2].filter((columns) => columns <= length && 3 * columns >= length);
}

export class DigitsView {
  constructor(redraw) {
    const refresh = () => {
      this.sampled = null;
      redraw();
    };
    [this.classes, this.nodes, this.samples] = [0, 1, 2].map(() => new Surface(refresh));
    this.scale = new ScaleLegend("lowers the score", "raises it");
    this.nodeScale = new ScaleLegend();
    this.title = el("h2");
    this.nodesTitle = el("h2");
    this.samplesTitle = el("h2");
    this.meaning = el("span");
    this.inColour = el("span", {}, IN_COLOUR);
    this.tabs = new Tabs("Weights shown", (weights) => edit({ weights }));
    this.credit = el("span", { class: "gn-hint" });
    this.counts = el("div", { class: "gn-counts" });
    const legend = (scale, ...more) => el("div", { class: "gn-legend" }, scale.element, ...more);
    this.nodesPanel = panel(
      "gn-first-layer",
      this.nodesTitle,
      this.nodes.element,
      legend(this.nodeScale),
      this.counts,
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
          legend(this.scale, this.inColour, this.meaning),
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
    this.inColour.hidden = !(scene.channels > 1);
    this.scale.element.hidden = this.nodeScale.element.hidden = scene.channels > 1;
    this.credit.textContent = scene.credit;
    const part = scene.judgedOn === "test" ? "Test" : "Validation";
    setLabel(this.samplesTitle, `${part} ${scene.target[0]}s, with the predictions`);
    this.hasNames = scene.isPictures || scene.classes.some((name) => name.length > 1);
    const each = this.hasNames ? "class" : scene.target[0];
    const title = hasHidden
      ? `Gradient of each ${each}’s score, on average`
      : `Weight images: what each ${each}’s score looks for`;
    setLabel(this.title, title);
    this.counts.replaceChildren(...(scene.conv ? weightBars(scene.weightCounts) : []));
    this.tabs.show({ learned: "Learned", raw: "Raw" }, scene.raw ? "raw" : "learned");
  }

  show(frame, next, share) {
    // From a start of zeros, all is learned.
    this.tabs.element.hidden = !frame.left;
    const start =
      frame.left?.[0] < 1
        ? "without what remains of the initial weights"
        : "the change from the initial weights";
    const meaning = this.scene.raw ? "Raw: includes the initial weights" : `Learned: ${start}`;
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
    context.font = this.classes.font(this.hasNames ? 0.9 : 1.1, 700);
    context.textAlign = "center";
    context.fillStyle = theme.text;
    const { classes, channels } = this.scene;
    const places = tileGrid(classes.length, width, height, 1.25 * em, 6, columnsFor(classes));
    places.forEach(({ x, y, size }, at) => {
      const name = fitText(context, classes[at], size + 4);
      context.fillText(name, x + size / 2, y + 0.6 * em);
      drawSigned(context, x, y + 1.25 * em, size, frame.tiles, at, next.tiles, share, 28, channels);
    });
    this.scale.show(frame.limit[0], { saturated: true });
    const range = `colours span ±${number(frame.limit[0], 2)}`;
    this.classes.describe(
      `${classes.length} images, one a class, at step ${count(frame.scores.step)}: ${range}.`,
    );
  }

  drawNodes(frame, next, share) {
    const context = this.nodes.begin();
    if (!context) return;
    const [side, channels] = [this.scene.conv ? 5 : 28, this.scene.channels ?? 1];
    const [shown, all] = [frame.nodes.length / channels / side ** 2, this.scene.sizes[1]];
    const [{ width, height }, gap] = [this.nodes, this.scene.conv ? 6 : 3];
    const places = tileGrid(shown, width, height, 0, gap, [1, 2, 3, 4, 5, 6, 10]);
    places.forEach(({ x, y, size }, node) => {
      drawSigned(context, x, y, size, frame.nodes, node, next.nodes, share, side, channels);
    });
    const weights = this.scene.conv ? "Layer 1’s filters, 5×5 each" : "First-layer weights";
    const title = `${this.isLearned ? "Learned by layer 1" : weights}${shown < all ? `, ${shown} of ${all}` : ""}`;
    setLabel(this.nodesTitle, title);
    this.nodeScale.show(frame.nodeLimit[0], { saturated: !this.scene.conv });
    this.nodes.describe(`${title}: colours span ±${number(frame.nodeLimit[0], 2)}.`);
  }

  drawSamples(frame) {
    const context = this.samples.begin();
    if (!context) return;
    this.sampled = frame;
    const { width, height, em } = this.samples;
    const { digits, labels, classes } = this.scene;
    // A caption may be wider than its picture.
    const room = (this.hasNames ? NAME_EMS : ODDS_EMS) * em;
    const shown = Math.min(Math.floor(width / room) || 1, this.hasNames ? 8 : 16, labels.length);
    const gap = Math.max(4, room - (height - 2.1 * em));
    let right = 0;
    context.textAlign = "center";
    if (!shown) {
      context.fillStyle = theme.muted;
      context.fillText(
        "There are none: all are needed for training.",
        width / 2,
        height / 2,
        width,
      );
    }
    tileGrid(shown, width, height, 2.1 * em, gap, [shown || 1]).forEach(({ x, y, size }, index) => {
      const isRight = frame.guesses[index] === labels[index];
      right += isRight;
      drawDigit(context, x, y, size, digits, index, this.scene);
      if (!isRight) {
        context.strokeStyle = classColour(0);
        context.lineWidth = 3;
        context.strokeRect(x + 1.5, y + 1.5, size - 3, size - 3);
      }
      context.font = this.samples.font(this.hasNames ? 0.85 : 1, 700);
      context.fillStyle = theme.text;
      const name = fitText(context, classes[frame.guesses[index]], 1.15 * (size + gap - em));
      const guess = `${name} ${isRight ? "✓" : "✗"}`;
      context.fillText(guess, x + size / 2, y + size + 0.7 * em, size + gap - 2);
      context.font = this.samples.font(0.85);
      context.fillStyle = theme.muted;
      const odds = frame.odds[index] > 0.99 ? ">99%" : percent(frame.odds[index], 0);
      context.fillText(odds, x + size / 2, y + size + 1.65 * em);
    });
    this.samples.describe(
      `${shown} ${this.scene.judgedOn} ${this.scene.target[0]}s, of which the network names ${right} correctly.`,
    );
  }
}
