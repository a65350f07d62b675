/** What the tabs share. */

/** The step whose network is drawn. At the end of a run that stops early, it is the one kept. */
export function stepShown({ atEnd, end, frames, index }) {
  return atEnd && end.best?.isKept ? end.best.step : frames[index].scores.step;
}

/** A layer of weights by its number from 0, among so many. */
export function layerName(layer, count) {
  return layer === count - 1 ? "output layer" : `layer ${layer + 1}`;
}
