/** The Landscape tab: the loss over two directions of the weights, and the run's path across it. */

import { drawNumberAxes } from "../../charts/axes.js";
import { lineKey } from "../../charts/chart.js";
import { placing } from "../../charts/field.js";
import { link } from "../../lib/address.js";
import { classColour, theme } from "../../lib/colours.js";
import { el, Surface, setText, tickBox } from "../../lib/dom.js";
import { count, percent } from "../../lib/format.js";
import { labelled, setSentence } from "../../lib/terms.js";
import { Part } from "../../lib/view.js";
import { stepShown } from "./common.js";
import { highGround, paintContours } from "./contours.js";
import { Start } from "./start.js";

// Each optimizer's colour number, and a line style for those who cannot tell colours apart.
const LOOKS = { sgd: [1, "solid"], momentum: [0, "dashed"], adam: [2, "dotted"] };
const DASHES = { solid: [], dashed: [7, 4], dotted: [2, 4] };

export default class Landscape extends Part {
  constructor(player) {
    super();
    this.player = player;
    this.ground = new Surface(() => this.drawGround());
    // The contour map does not change, so the paths have a canvas of their own on top.
    this.paths = new Surface(() => player.invalidate(), "gn-overlay");
    this.paths.canvas.setAttribute("aria-hidden", "true");
    this.start = new Start(this);
    this.status = el("p", { class: "gn-waiting", role: "status" }, "Measuring the loss…");
    this.ground.element.append(this.paths.element, this.start.element, this.status);
    const race = (isOn) => player.setLook("race", isOn ? "1" : "0", "0");
    const title = "Every optimizer gets the same initial weights, batches and learning rate.";
    this.raceSwitch = tickBox("Race the optimizers", race, { title, hidden: "" });
    this.caption = el("p", { class: "gn-caption" });
    this.legend = el("div", { class: "gn-legend gn-key" });
    const beside = el("div", { class: "gn-beside" }, this.ground.element, this.legend);
    const foot = el("div", { class: "gn-row gn-foot" }, this.caption, this.raceSwitch);
    this.element = el("div", { class: "gn-tab gn-landscape" }, beside, foot);
  }

  get isRace() {
    return this.player.look("race") === "1";
  }

  async supply({ run }) {
    const key = `${run} ${this.isRace}`;
    if (key === this.had || (key === this.asked && this.channel.busy)) return;
    [this.asked, this.had] = [key, null];
    const answer = await this.channel.ask({ view: "landscape", link: link() });
    if (!answer) return;
    const { problem, share, training, unfinished } = answer.header;
    if (share === undefined && !unfinished) this.had = key;
    const doing = training ? "Retraining to record the path" : "Measuring the loss";
    const waiting = share === undefined ? "" : `${doing}: ${percent(share, 0)}`;
    setText(this.status, problem ?? waiting);
    this.map = answer.arrays.heights && { ...answer.header, ...answer.arrays };
    this.drawGround();
    this.player.invalidate();
  }

  /** Where the map is drawn. A line’s is square, so that the gradient is at right angles to contours. */
  get box() {
    const { width, height, em } = this.ground;
    const room = { width: Math.max(width - 3.5 * em, 1), height: Math.max(height - 2.7 * em, 1) };
    if (!this.map?.best) return { left: 3 * em, top: 0.4 * em, ...room };
    const side = Math.min(room.width, room.height);
    return { left: 3 * em + (room.width - side) / 2, top: 0.4 * em, width: side, height: side };
  }

  look({ name }) {
    const [colour, style] = LOOKS[name] ?? [3, "solid"];
    return { colour: classColour(colour), style: this.map.paths.length > 1 ? style : "solid" };
  }

  drawGround() {
    const [{ map, box }, { em }, context] = [this, this.ground, this.ground.begin()];
    this.themed = theme.version;
    this.describe();
    if (!context || !map) return;
    const titles = map.best
      ? ["weight", "bias"]
      : ["main direction of the path", "second direction"];
    const { x, y } = drawNumberAxes(context, box, em, map.bounds, titles);
    paintContours(context, box, map.heights, map.side, em);
    if (!map.best) return;
    context.font = this.ground.font(1.3);
    context.fillStyle = theme.text;
    context.textAlign = "center";
    context.fillText("+", x(map.best[0]), y(map.best[1]));
  }

  describe() {
    const { map } = this;
    if (!map) {
      this.legend.replaceChildren();
      return setSentence(this.caption, "");
    }
    const height = map.penalised ? "loss + penalty" : "loss";
    const rows = `${count(map.rows)} training examples`;
    const line = map.input ? ` y = weight × ${map.input} + bias` : "";
    const whole = `The loss landscape: the ${height} of every line${line}, on ${rows}.`;
    const slice =
      `The loss landscape on ${rows}, in a 2D slice through ${count(map.parameters)} parameters. ` +
      `The slice explains ${percent(map.explained)} of the training path.`;
    setSentence(this.caption, map.best ? whole : slice);
    this.ground.describe(`Contours of the ${height}. ${this.caption.textContent}`);
    const keys = map.paths.map((path) => {
      const { colour, style } = this.look(path);
      return lineKey(colour, labelled("span", path.label), style);
    });
    const style = `background: linear-gradient(to right, var(--neutral), ${highGround()})`;
    const lowest = map.bias ? "+ minimum" : "+ minimum at bias 0";
    const marks = map.best
      ? ["○ initial weights", "➝ downhill: minus the gradient", lowest]
      : ["○ start"];
    const scale = el("i", { class: "gn-scale", style });
    this.legend.replaceChildren(
      el("span", { class: "gn-ground" }, scale, labelled("span", `low to high ${height}`)),
      ...keys,
      ...marks.map((text) => el("span", {}, labelled("span", text))),
    );
    this.element.classList.toggle("gn-slice", !map.best);
    this.raceSwitch.hidden = !map.best;
    this.raceSwitch.control.checked = this.isRace;
  }

  show(playback, share) {
    if (this.themed !== theme.version) this.drawGround();
    const [{ map, box }, context] = [this, this.paths.begin()];
    const isCurrent = map?.run === playback.run;
    this.element.classList.toggle("gn-stale", Boolean(map) && !isCurrent);
    this.start.show(isCurrent ? map : null, playback.scene);
    if (!context || !isCurrent) return;
    const [step, next] = [stepShown(playback), playback.frames[playback.index + 1]];
    // The other optimizers carry on after the run's own optimizer has diverged.
    const isOver = playback.atEnd && playback.divergedAt;
    const now = isOver ? playback.scene.steps : step + share * ((next?.scores.step ?? step) - step);
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    const gone = map.paths.filter((path) => !this.drawPath(context, path, now));
    context.setLineDash([]);
    Object.assign(context, { font: this.ground.font(0.95, 700), fillStyle: theme.text });
    gone.forEach(({ label }, line) => {
      const y = box.top + (line + 0.8) * 1.15 * this.ground.em;
      context.fillText(`${label}: off the map`, box.left + 6, y);
    });
  }

  /** Draw a path as far as a step, which may be a fraction. Returns whether it is on the map. */
  drawPath(context, path, now) {
    const [{ map, box }, { em }, { steps }] = [this, this.ground, path];
    const [{ x, y }, places] = [placing(map.bounds, box), map[`path.${path.name}`]];
    const pixel = (at) => {
      const place = [x(places[2 * at]), y(places[2 * at + 1])];
      const beyond = Math.max(1, ...place.map((value) => Math.abs(value) / 1e5));
      return place.map((value) => value / beyond); // a canvas gives up on lines that are far longer
    };
    const last = steps.findLastIndex((step) => step <= now);
    const points = Array.from({ length: last + 1 }, (_, at) => pixel(at));
    const rest =
      last + 1 < steps.length ? (now - steps[last]) / (steps[last + 1] - steps[last]) : 0;
    const head = points[last].map(
      (from, axis) => from + (rest && rest * (pixel(last + 1)[axis] - from)),
    );
    const isOn = ([across, down]) =>
      Math.abs(across - box.left - box.width / 2) <= box.width / 2 &&
      Math.abs(down - box.top - box.height / 2) <= box.height / 2;
    const { colour, style } = this.look(path);
    context.strokeStyle = context.fillStyle = colour;
    context.lineWidth = 0.15 * em;
    context.lineJoin = "round";
    context.setLineDash(points.every(isOn) ? DASHES[style] : []); // dashing a long line is slow
    context.beginPath();
    for (const point of [...points, head]) context.lineTo(...point);
    context.stroke();
    context.setLineDash([]);
    const dot = (point, radius) => {
      context.moveTo(...point);
      context.arc(...point, radius * em, 0, 2 * Math.PI);
    };
    context.beginPath();
    for (const point of points.slice(0, 100)) dot(point, 0.15);
    dot(head, 0.38);
    context.fill();
    const slope = map[`slope.${path.name}`]?.subarray(2 * last, 2 * last + 2);
    if (slope && path.name === map.optimizer) drawArrow(context, head, slope, map.bounds, box, em);
    return isOn(head);
  }
}

/** Minus the gradient. Its length grows with the slope, up to a limit. */
function drawArrow(context, [x, y], [byWeight, byBias], [left, right], box, em) {
  const length = Math.min((Math.hypot(byWeight, byBias) * box.width) / (right - left), 3.5 * em);
  if (!(length > 0.7 * em)) return;
  context.save();
  context.translate(x, y);
  context.rotate(Math.atan2(byBias, -byWeight));
  context.fillStyle = theme.text;
  context.fillRect(0, -0.07 * em, length - 0.5 * em, 0.14 * em);
  context.beginPath();
  context.moveTo(length, 0);
  context.lineTo(length - 0.65 * em, 0.33 * em);
  context.lineTo(length - 0.65 * em, -0.33 * em);
  context.fill();
  context.restore();
}
