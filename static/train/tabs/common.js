/** What the tabs share. */

/** The step whose network is drawn. With early stopping, a finished run shows its best step. */
export function stepShown({ atEnd, end, frames, index }) {
  return atEnd && end.best?.isKept ? end.best.step : frames[index].scores.step;
}

/** The name of a layer, given its index from 0 and the number of layers. */
export function layerName(layer, count) {
  return layer === count - 1 ? "output layer" : `layer ${layer + 1}`;
}
