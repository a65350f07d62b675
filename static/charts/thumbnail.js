/** A small picture of one trained network: its boundary, or what its scores look for. */

import { theme } from "../lib/colours.js";
import { fitText, Surface } from "../lib/dom.js";
import { gridProbe } from "../lib/network.js";
import { paintField, paintPoints, readPoints, valueLimit } from "./field.js";
import { paintAnswer, paintDots } from "./fit.js";
import { drawStrongest } from "./matrix.js";
import { drawSigned, IN_COLOUR, tileGrid } from "./tiles.js";

/** In words, what some thumbnails show. Each is given as its `scene` and `arrays`. */
export function meaningOf(shown, raw) {
  const starts = shown.flatMap(({ arrays }) => [...(arrays.left ?? [])]);
  const start = starts.some((left) => left < 1) ? "what is left of the " : "";
  const which = raw ? " (raw weights)" : ` (current minus ${start}initial weights)`;
  const colours = "Blue raises a score and orange lowers it, each run on its own scale.";
  const meanings = shown.flatMap(({ scene: { kind, classes, channels } }) => {
    if (kind === "plane")
      return "The colours are each network's predictions, under the training points.";
    if (kind === "curve")
      return "The curves are each network's predictions, among the training points.";
    const columns = classes.length && classes.length <= 6 ? `, for ${classes.join(", ")}` : "";
    if (kind === "columns")
      return `The tables show the features that count most${columns}. ${colours}`;
    const key = channels > 1 ? IN_COLOUR : colours;
    return [`The images show what each class’s score looks for${starts.length ? which : ""}.`, key];
  });
  return [...new Set(meanings)].join(" ");
}

export class Thumbnail {
  constructor() {
    this.surface = new Surface(() => this.draw(), "gn-thumbnail");
    this.element = this.surface.element;
    this.clear();
  }

  /** `scene` needs the network's `sizes`; `arrays` holds its `weights` or `tiles`. */
  show(scene, arrays, description) {
    Object.assign(this, { scene, arrays });
    this.surface.describe(description);
    this.draw();
  }

  clear() {
    this.show(null, null, "No picture");
  }

  draw() {
    const context = this.surface.begin();
    if (!context || !this.scene) return;
    if (this.scene.plane) this.drawPlane(context);
    else if (this.scene.kind === "images") this.drawImages(context);
    else this.drawColumns();
  }

  drawPlane(context) {
    const [{ scene }, { width, height }] = [this, this.surface];
    const side = Math.min(width, height);
    const box = { left: (width - side) / 2, top: (height - side) / 2, width: side, height: side };
    const points = readPoints(scene.points).filter((point) => point.training);
    const every = Math.ceil(points.length / 200);
    const some = points.filter((_, at) => at % every === 0);
    const grid = gridProbe(scene, 48);
    grid.forward(this.arrays.weights);
    context.rect(box.left, box.top, side, side);
    context.clip();
    if (scene.kind === "curve") {
      paintDots(context, box, some, scene, side / 75);
      return paintAnswer(context, box, grid, scene, 2);
    }
    paintField(context, box, grid, scene, valueLimit(points), 1.3);
    paintPoints(context, box, some, scene, valueLimit(points), side / 75);
  }

  drawImages(context) {
    const [{ classes, channels }, { width, height, em }] = [this.scene, this.surface];
    const { tiles } = this.arrays;
    const fit = (caption) => tileGrid(classes.length, width, height, caption, 1, [5, 4, 3, 2]);
    const isNamed = fit(em)[0].size >= 0.8 * fit(0)[0].size;
    context.fillStyle = theme.muted;
    context.textAlign = "center";
    fit(isNamed ? em : 0).forEach(({ x, y, size }, at) => {
      drawSigned(context, x, y, size, tiles, at, tiles, 0, 28, channels);
      if (isNamed)
        context.fillText(fitText(context, classes[at], size), x + size / 2, y + size + 0.55 * em);
    });
  }

  /** As many of the strongest features as have room for their names. */
  drawColumns() {
    const most = Math.max(this.surface.height / this.surface.em - 1.5, 1);
    drawStrongest(this.surface, this.scene, this.arrays.tiles, most, () => "");
  }
}
