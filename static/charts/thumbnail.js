/** A small picture of one trained network: its boundary, or its weights. */

import { signedColour } from "../lib/colours.js";
import { Surface } from "../lib/dom.js";
import { gridProbe } from "../lib/network.js";
import { paintField, paintPoints, readPoints, valueLimit } from "./field.js";
import { drawSigned, tileGrid } from "./tiles.js";

export class Thumbnail {
  constructor() {
    this.surface = new Surface(() => this.draw());
    this.element = this.surface.element;
  }

  /** `scene` needs the network's `sizes`; `arrays` holds its `weights` or `tiles`. */
  show(scene, arrays, description) {
    Object.assign(this, { scene, arrays });
    this.surface.describe(description);
    this.draw();
  }

  draw() {
    const { scene, arrays } = this;
    const context = scene && this.surface.begin();
    if (!context) return;
    const { width, height } = this.surface;
    if (scene.kind === "plane") {
      const side = Math.min(width, height);
      const box = { left: (width - side) / 2, top: (height - side) / 2, width: side, height: side };
      const points = readPoints(scene.points).filter((point) => point.training);
      const grid = gridProbe(scene, 48);
      grid.forward(arrays.weights);
      paintField(context, box, grid, scene, valueLimit(points), 1.3);
      paintPoints(context, box, points.slice(0, 200), scene, valueLimit(points), side / 75);
    } else if (scene.kind === "images") {
      tileGrid(10, width, height, 0, 1, [5, 4]).forEach(({ x, y, size }, digit) => {
        drawSigned(context, x, y, size, arrays.tiles, digit);
      });
    } else {
      const columns = scene.inputs.length;
      const [across, down] = [width / columns, (height * columns) / arrays.tiles.length];
      arrays.tiles.forEach((value, at) => {
        context.fillStyle = signedColour(value / 127);
        context.fillRect((at % columns) * across, Math.floor(at / columns) * down, across, down);
      });
    }
  }
}
