/** The arithmetic of the Mistakes tab. It is here so that a dragged threshold needs no request. */

const NEAR_TIE = 0.75; // a class counts as the rarer one if it has less than this share of the other

/** The positive class of two, given how many training examples each has. */
export function positiveClass([first, second]) {
  return first < NEAR_TIE * second ? 0 : 1;
}

/**
 * How a threshold is measured: as the positive class's probability if the loss function gives
 * one, and otherwise as its score. `toScore` and `fromScore` convert between the two.
 */
export function scaleOf({ isProbability }) {
  if (!isProbability) {
    const same = (value) => value;
    return { name: "score", usual: 0, range: [-3, 3, 0.02], toScore: same, fromScore: same };
  }
  const toScore = (probability) => Math.log(probability / (1 - probability));
  const fromScore = (score) => 1 / (1 + Math.exp(-score));
  return { name: "probability", usual: 0.5, range: [0, 1, 0.01], toScore, fromScore };
}

/** The confusion matrix, row by row: a row for each true class. */
export function confusionOf(answers, predicted, classes) {
  const counts = new Int32Array(classes * classes);
  for (let row = 0; row < answers.length; row++) counts[answers[row] * classes + predicted[row]]++;
  return counts;
}

/** Each class's figures. One that is undefined is NaN. */
export function perClass(counts, classes) {
  const all = [...Array(classes).keys()];
  return all.map((own) => {
    const right = counts[own * classes + own];
    const rows = all.reduce((sum, other) => sum + counts[own * classes + other], 0);
    const predictions = all.reduce((sum, other) => sum + counts[other * classes + own], 0);
    return { right, rows, predictions, precision: right / predictions, recall: right / rows };
  });
}

/**
 * The ROC and precision-recall curves, and the area under the first. They have a point for each
 * distinct score, from the highest: a threshold between `low` and `high` gives that point.
 */
export function curvesOf(answers, leads, positive) {
  const scores = leads.map((lead) => (positive ? lead : -lead) || 0);
  const order = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
  const positives = answers.filter((answer) => answer === positive).length;
  const start = { falseRate: 0, recall: 0, precision: Number.NaN };
  const points = [{ ...start, low: scores[order[0]], high: scores[order[0]] + 1 }];
  let [found, auc] = [0, 0];
  order.forEach((row, at) => {
    found += answers[row] === positive;
    const [high, low = high - 1] = [scores[row], scores[order[at + 1]]];
    if (low === high && at + 1 < order.length) return;
    const [last, recall] = [points.at(-1), found / positives];
    const falseRate = (at + 1 - found) / (order.length - positives);
    auc += ((falseRate - last.falseRate) * (recall + last.recall)) / 2;
    points.push({ falseRate, recall, precision: found / (at + 1), low, high });
  });
  return { points, auc, share: positives / order.length };
}

/** The mean absolute error and the root mean squared error. */
export function errorsOf(answers, predicted) {
  const mean = (power) =>
    answers.reduce((sum, answer, row) => sum + Math.abs(predicted[row] - answer) ** power, 0) /
    answers.length;
  return { mae: mean(1), rmse: Math.sqrt(mean(2)) };
}
