/** A histogram for each layer, of its outputs or of its weights, all on one axis. */

import { drawAxes } from "../../charts/axes.js";
import { classColour, theme } from "../../lib/colours.js";
import { Surface } from "../../lib/dom.js";
import { count, number, percent, ticks } from "../../lib/format.js";
import { part } from "../../lib/wire.js";
import { layerName } from "./common.js";

export class Histograms {
  constructor(player, name) {
    this.name = name;
    this.surface = new Surface(() => player.invalidate());
    this.element = this.surface.element;
  }

  show({ scene, fixed, record }) {
    const [layers, isOutputs] = [scene.sizes.length - 1, this.name === "outputs"];
    const rows = isOutputs ? Math.max(layers - 1, 1) : layers;
    const stuck = isOutputs && layers > 1 && scene.activationFacts.stuck;
    const lines = Array.from({ length: rows }, (_, layer) => ({
      name: layerName(layer, layers).replace("output layer", "output"),
      shares: part(record[this.name], layer, rows),
      colour: layer === layers - 1 ? theme.muted : classColour(layer),
      note: stuck && `${record.stuck[layer]} of ${scene.sizes[layer + 1]} ${stuck}`,
    }));
    this.draw(lines, record[`${this.name}Span`], isOutputs ? "a node’s output" : "weight");
    const notes = lines.map(({ name, note }) => (note ? `${name}, ${note}` : name)).join("; ");
    this.surface.describe(`Histograms of ${this.name} at step ${count(record.step)}: ${notes}.`);
    const examples = isOutputs ? ` on ${count(fixed.rows)} training examples` : "";
    const meaning = {
      dead: " A dead node outputs 0 for all of them.",
      saturated: ` A node is saturated if its slope is under ${percent(fixed.flat, 0)} of the steepest possible for at least ${percent(fixed.mostly, 0)} of them.`,
    };
    const subject = isOutputs ? "node outputs" : "each layer’s weights";
    return `Histograms of ${subject} at step ${count(record.step)}${examples}, scaled to equal height.${meaning[stuck] ?? ""}`;
  }

  draw(lines, [low, high], title) {
    const context = this.surface.begin();
    if (!context) return;
    const { width, height, em } = this.surface;
    const [left, right] = [4.6 * em, lines[0].note ? 6.8 * em : 1.2 * em];
    const box = { left, top: 0, width: width - left - right, height: height - 2.4 * em };
    const pitch = box.height / lines.length;
    const x = (value) => box.left + (box.width * (value - low)) / (high - low);
    const values = ticks(low, high, box.width / (3.2 * em));
    const marks = values.map((value) => [x(value), number(value)]);
    const names = lines.map(({ name }, row) => [(row + 0.6) * pitch, name]);
    drawAxes(context, box, em, { title, ticks: marks }, { title: "frequency", ticks: names });
    context.fillStyle = theme.grid;
    for (const [at] of marks) context.fillRect(Math.round(at), box.top, 1, box.height);
    context.textAlign = "left";
    lines.forEach(({ shares, colour, note }, row) => {
      const [floor, bar] = [(row + 1) * pitch, box.width / shares.length];
      const most = Math.max(...shares);
      context.fillStyle = colour;
      context.fillRect(box.left, floor, box.width, 1);
      shares.forEach((share, bin) => {
        const tall = share && Math.max((0.86 * pitch * share) / most, 1.5);
        context.fillRect(box.left + bin * bar, floor - tall, bar - 0.7, tall);
      });
      context.fillStyle = theme.text;
      context.font = this.surface.font(0.9, note && !note.startsWith("0%") ? 700 : 400);
      if (note) context.fillText(note, box.left + box.width + 0.5 * em, names[row][0]);
    });
  }
}
