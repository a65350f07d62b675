/** A report's figures: the page's own charts, drawn off screen in the colours of paper. */

import { drawNumberAxes } from "../../charts/axes.js";
import { Chart } from "../../charts/chart.js";
import { readPoints, SHAPES, valueLimit } from "../../charts/field.js";
import { drawConfusion } from "../../charts/matrix.js";
import { Thumbnail } from "../../charts/thumbnail.js";
import { ScaleLegend } from "../../charts/tiles.js";
import { classColour, readTheme, theme } from "../../lib/colours.js";
import { el, Surface } from "../../lib/dom.js";
import { paintElement } from "../../shell/screenshot.js";
import { showLosses } from "../pins.js";

const SCALE = 2; // pixels to a CSS pixel, for print
const [WIDTH, HEIGHT] = [300, 220];
const PLOT = { left: 70, top: 8, width: 174, height: 174 }; // a plane's place within its axes
const TITLES = {
  plane: "Predictions",
  curve: "Predictions",
  images: "Weight images",
  columns: "The features that count most",
};

const nextFrame = () => new Promise(requestAnimationFrame);

/** A figure to be: its `surface` has a fixed size, and `show()` fills it and its `legend`. */
function figure(title, { surface, legend = null }, show, [width, height] = [WIDTH, HEIGHT]) {
  surface.element.style.height = `${height}px`;
  const element = el("div", { style: `width: ${width}px` }, surface.element, legend);
  return { title, element, show };
}

function losses(title, runs, colours, size) {
  const chart = new Chart(true);
  const coloured = () => runs.map((run, at) => ({ ...run, colour: classColour(colours[at]) }));
  return figure(title, chart, () => showLosses(chart, coloured()), size);
}

function scores({ letter, scene, steps, divergedAt, judgedOn }, at, curve) {
  const [chart, isClass] = [new Chart(false), scene.classes.length > 0];
  const show = () => {
    const points = curve.map(([step, train, test]) => ({ step, train, test }));
    const shared = { colour: classColour(at), scores: points };
    const curves = [
      { ...shared, label: `${letter} training`, key: "train" },
      { ...shared, label: `${letter} ${judgedOn}`, key: "test", dashed: true },
    ];
    chart.show(curves, Math.max(1, divergedAt ?? steps), [], isClass ? "accuracy" : "R²");
  };
  return figure(isClass ? "Accuracy" : "R²", chart, show);
}

/** The key to a plane's colours: its classes, or the scale of its values. */
function keyTo({ kind, classes, target }, points) {
  if (kind !== "plane") return [];
  const mark = (at) => el("b", { style: `color: ${classColour(at)}` }, SHAPES[at % SHAPES.length]);
  if (classes.length) return classes.map((name, at) => el("span", {}, mark(at), name));
  const scale = new ScaleLegend();
  scale.show(valueLimit(points) * target[2], { centre: target[1] });
  return [scale.element];
}

/** The picture on the run's card. A plane or a curve also gets its axes and its legend. */
function picture({ letter, scene, arrays }) {
  const [thumbnail, title] = [new Thumbnail(), TITLES[scene.kind]];
  const show = () =>
    thumbnail.show({ ...scene, points: arrays.points }, arrays, `${title}, for run ${letter}.`);
  if (!scene.plane) return figure(title, thumbnail, show);
  const [surface, legend] = [new Surface(() => {}), el("div", { class: "gn-legend" })];
  const place = Object.entries(PLOT).map(([side, pixels]) => `${side}: ${pixels}px`);
  thumbnail.element.style.cssText = ["position: absolute", ...place].join(";");
  surface.element.prepend(thumbnail.element);
  const points = readPoints(arrays.points).filter((point) => point.training);
  return figure(title, { surface, legend }, () => {
    show();
    drawNumberAxes(surface.begin(), PLOT, surface.em, scene.plane.bounds, scene.plane.axes);
    legend.append(...keyTo(scene, points));
  });
}

function confusion({ letter, scene: { classes } }, counts) {
  const [surface, { length }] = [new Surface(() => {}), classes];
  const title = `Run ${letter}'s confusion matrix on the test set`;
  const show = () => {
    drawConfusion(surface, classes, counts);
    const right = classes.map((name, at) => `${name} ${counts[at * (length + 1)]}`);
    surface.describe(`${title}. The examples that it got right: ${right.join(", ")}.`);
  };
  const size = [Math.min(190 + 50 * length, 760), Math.min(90 + 26 * length, 760)];
  return figure(title, { surface }, show, size);
}

function asImage({ title, element }) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const canvas = el("canvas", { width: SCALE * width, height: Math.ceil(SCALE * height) });
  const context = canvas.getContext("2d");
  context.fillStyle = theme.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(SCALE, SCALE);
  context.translate(-left, -top);
  paintElement(context, element, ".gn-tip", "input");
  const alt = element.querySelector("canvas").ariaLabel;
  return { title, image: { src: canvas.toDataURL(), alt, width, height: Math.ceil(height) } };
}

/**
 * Draw the figures of a report on some runs. Each is `{title, image}`, with an `img`'s attributes.
 * @param {HTMLElement} root a view, whose theme is put back afterwards
 * @returns {Promise<{overview: object[], tested: object[], runs: object[][]}>}
 */
export async function drawFigures(root, runs, report, counts) {
  const ofRun = (run, at) => [
    losses("Loss", [run], [at]),
    scores(run, at, report.curves[at]),
    ...(run.divergedAt ? [] : [picture(run)]),
  ];
  const final = runs.find((run) => run.letter === report.final);
  const groups = [
    runs.length > 1 ? [losses("The loss of every run", runs, [...runs.keys()], [760, 270])] : [],
    counts ? [confusion(final, counts)] : [],
    ...runs.map(ofRun),
  ];
  const stage = el("div", { class: "gn gn-report-stage", inert: "" });
  stage.append(...groups.flat().map(({ element }) => element));
  document.body.append(stage);
  stage.style.fontFamily = getComputedStyle(root).fontFamily;
  try {
    await nextFrame();
    await nextFrame(); // by now each surface knows its size
    readTheme(stage); // nothing else draws until this function ends
    for (const canvas of stage.querySelectorAll("canvas")) {
      [canvas.width, canvas.height] = [SCALE * canvas.offsetWidth, SCALE * canvas.offsetHeight];
    }
    for (const { show } of groups.flat()) show();
    const [overview, tested, ...ofRuns] = groups.map((group) => group.map(asImage));
    return { overview, tested, runs: ofRuns };
  } finally {
    stage.remove();
    readTheme(root);
  }
}
