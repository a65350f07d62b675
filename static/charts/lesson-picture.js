/** A lesson's picture: points, images or a table's first rows. See nn_core/live/views/lessons/lesson_picture.py. */

import { classColour, theme } from "../lib/colours.js";
import { fitText, Surface } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { opening } from "../lib/lessons.js";
import { Part } from "../lib/view.js";
import { drawNumberAxes } from "./axes.js";
import { paintPoints, readPoints, valueLimit } from "./field.js";
import { paintDots } from "./fit.js";
import { drawDigit, drawSigned, tileGrid } from "./tiles.js";

const ACROSS = 5;

export class LessonPicture extends Part {
  /** @param {boolean} isSmall leaves out the axes and the legend */
  constructor(isSmall = false) {
    super();
    this.isSmall = isSmall;
    this.surface = new Surface(() => this.draw(), "gn-lesson-picture");
    this.element = this.surface.element;
  }

  async show(lesson) {
    if (lesson === this.lesson) return;
    this.lesson = lesson;
    this.answer = null;
    this.draw();
    this.answer = await this.channel.ask({ view: "glimpse", link: opening(lesson) });
    this.draw();
  }

  draw() {
    const context = this.surface.begin();
    if (!context) return;
    const { problem, scene, rows, table } = this.answer?.header ?? { problem: "Loading…" };
    Object.assign(context, { fillStyle: theme.muted, textAlign: "center" });
    if (problem) {
      const { width, height } = this.surface;
      context.fillText(fitText(context, problem, width), width / 2, height / 2);
      this.surface.describe(problem);
    } else if (table) this.drawTable(context, table);
    else if (rows) this.drawRows(context, rows);
    else this.drawPoints(context, scene);
  }

  drawPoints(context, scene) {
    const { width, height, em } = this.surface;
    const [across, down] = this.isSmall ? [0, 0] : [3 * em, 4.4 * em];
    const side = Math.min(width - across, height - down) - 2;
    const left = (width - side + 0.7 * across) / 2;
    const box = { left, top: 0.1 * down + 1, width: side, height: side };
    const training = count(scene.rows[0]);
    const held = `${count(scene.rows[2] || scene.rows[1])} ${scene.judgedOn}`;
    this.surface.describe(`The ${scene.dataset} data: ${training} training points, ${held}.`);
    if (!this.isSmall) {
      context.font = this.surface.font(1);
      const legend = `Filled: ${training} training points. Hollow: ${held} points.`;
      context.fillText(legend, width / 2, height - 0.7 * em, width);
      context.font = this.surface.font(0.875);
      drawNumberAxes(context, box, em, scene.plane.bounds, scene.plane.axes, [6, 6]);
      context.strokeStyle = theme.grid;
      context.strokeRect(box.left, box.top, side, side);
    }
    const points = readPoints(this.answer.arrays.points);
    const radius = Math.max(side / 88, 1.8);
    if (scene.kind === "curve") paintDots(context, box, points, scene, radius);
    else paintPoints(context, box, points, scene, valueLimit(points), radius);
  }

  drawTable(context, table) {
    const { width, height, em } = this.surface;
    const { caption } = this.answer.header;
    const [size, below] = this.isSmall ? [0.75, 0] : [1, 2.5 * em];
    const [across, down] = [width / table[0].length, 1.9 * size * em];
    const shown = table.slice(0, Math.floor((height - below) / down));
    const top = (height - below - shown.length * down) / 2;
    shown.forEach((cells, row) => {
      context.font = this.surface.font(size, row ? 400 : 650);
      context.fillStyle = theme.grid;
      context.fillRect(0, top + (row + 1) * down - 1, width, 1);
      context.fillStyle = theme.text;
      cells.forEach((cell, column) => {
        const [x, y] = [(column + 0.5) * across, top + (row + 0.5) * down];
        context.fillText(fitText(context, cell, across - 6), x, y);
      });
    });
    context.fillStyle = theme.muted;
    if (below) context.fillText(caption, width / 2, height - top - 0.4 * below, width);
    this.surface.describe(`The first rows of a table. ${caption}`);
  }

  drawRows(context, rows) {
    const { width, height, em } = this.surface;
    const { scene } = this.answer.header;
    const caption = (this.isSmall ? 1.3 : 2) * em;
    const places = tileGrid(rows.length * ACROSS, width, height, caption, 4, [ACROSS]);
    places.forEach(({ x, y: top, size }, at) => {
      const [row, index, y] = [Math.floor(at / ACROSS), at % ACROSS, top + caption];
      const [{ kind }, values] = [rows[row], this.answer.arrays[row]];
      if (!index) {
        const font = this.surface.font(this.isSmall ? 0.875 : 1.1);
        Object.assign(context, { font, fillStyle: theme.muted, textAlign: "left" });
        context.fillText(rows[row].caption, x, y - 0.4 * caption);
      }
      if (kind === "digits") drawDigit(context, x, y, size, values, index, scene);
      else if (kind === "weights") drawSigned(context, x, y, size, values, index);
      else {
        const font = this.surface.font(size / em / 2.8, 600);
        Object.assign(context, { font, fillStyle: theme.text, textAlign: "center" });
        context.fillText(number(values[index]), x + size / 2, y + size / 2);
      }
      context.strokeStyle = theme.grid;
      context.strokeRect(x, y, size, size);
      context.fillStyle = classColour(0);
      if (this.answer.header.centreLine) context.fillRect(x + size / 2 - 0.75, y, 1.5, size);
    });
    this.surface.describe(rows.flatMap((row) => row.caption || []).join(". "));
  }
}
