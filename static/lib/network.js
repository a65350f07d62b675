/** The forward pass of nn_core/network.py, so that the browser can draw a network from weights. */

import { compile } from "./formula.js";

/** Where each layer's weights begin in the flat array; last, the array's length. */
export function layerStarts(sizes) {
  const starts = [0];
  for (let layer = 1; layer < sizes.length; layer++) {
    starts.push(starts.at(-1) + (sizes[layer - 1] + 1) * sizes[layer]);
  }
  return starts;
}

/** A fixed set of points, and every node's value at each of them. */
export class Probe {
  /** @param {[number, number][]} points in the plane's own units */
  constructor({ plane, sizes, activationFacts, lossFacts }, points) {
    this.sizes = sizes;
    this.count = points.length;
    this.activate = compile(activationFacts.formula, this.count);
    this.logOdds = lossFacts.logOdds;
    /** values[layer][node][point], where layer 0 is the inputs and the last is the scores */
    this.values = sizes.map((width) =>
      Array.from({ length: width }, () => new Float32Array(this.count)),
    );
    const [x1, x2] = plane.centre.map((centre, axis) =>
      Float32Array.from(points, (point) => (point[axis] - centre) / plane.spread[axis]),
    );
    plane.formulas.forEach((formula, node) => {
      compile(formula, this.count)(this.values[0][node], x1, x2);
    });
  }

  /**
   * Run the network, and return the scores as scores[output][point].
   * @param {Set<string>} off "layer:node" of each silenced node, counted from 1
   */
  forward(weights, off = new Set()) {
    const { sizes, values } = this;
    const starts = layerStarts(sizes);
    Object.assign(this, { weights, off });
    for (let layer = 1; layer < sizes.length; layer++) {
      const [start, width, inputs] = [starts[layer - 1], sizes[layer], values[layer - 1]];
      const heard = inputs.map((_, input) => !off.has(`${layer - 1}:${input + 1}`));
      values[layer].forEach((sums, node) => {
        sums.fill(weights[start + inputs.length * width + node]);
        inputs.forEach((input, from) => {
          if (heard[from]) addScaled(sums, input, weights[start + from * width + node]);
        });
        if (layer < sizes.length - 1) this.activate(sums, sums);
      });
    }
    return values.at(-1);
  }
}

function addScaled(sums, input, weight) {
  for (let at = 0; at < sums.length; at++) sums[at] += weight * input[at];
}

const CURVE_POINTS = 141;

/** A probe of `side` × `side` points, row by row from the top; for a curve, of one fine row. */
export function gridProbe(scene, side) {
  const [left, right, bottom, top] = scene.plane.bounds;
  if (scene.kind === "curve") {
    const along = (_, at) => [left + ((right - left) * at) / (CURVE_POINTS - 1), 0];
    return new Probe(scene, Array.from({ length: CURVE_POINTS }, along));
  }
  const points = Array.from({ length: side * side }, (_, at) => [
    left + ((right - left) * (at % side)) / (side - 1),
    top - ((top - bottom) * Math.floor(at / side)) / (side - 1),
  ]);
  return Object.assign(new Probe(scene, points), { side });
}

/** The class that wins at one point. A lone score speaks for the second class. */
export function winner(scores, at) {
  if (scores.length === 1) return scores[0][at] > 0 ? 1 : 0;
  let best = 0;
  for (let other = 1; other < scores.length; other++) {
    if (scores[other][at] > scores[best][at]) best = other;
  }
  return best;
}

/** The softmax probability of one class at one point; with a lone score, of the winner. */
export function confidence(probe, at, best) {
  const scores = probe.values.at(-1);
  if (scores.length === 1) return 1 / (1 + Math.exp(-probe.logOdds * Math.abs(scores[0][at])));
  let total = 0;
  for (const score of scores) total += Math.exp(score[at] - scores[best][at]);
  return 1 / total;
}
