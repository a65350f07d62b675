/** What the tour says. Each step is the selector of its panel, a title and a few sentences. */

import { IN_COLOUR } from "../charts/tiles.js";
import { count } from "../lib/format.js";

const PICKER = ".st-key-datasets, .site-datasets";

const LOSS = [
  ".gn-side",
  "The loss",
  "The loss measures how wrong the network is. At each step, backpropagation finds how every " +
    "weight should change to lower it. The solid curve is for the training set, and the dashed " +
    "one is for examples that the network never learns from.",
];

const SLIDERS = [
  ".gn-sliders",
  "Your turn: move a slider",
  "More hidden nodes let the network fit more complicated patterns. The learning rate sets the " +
    "size of each step, and lambda keeps the weights small. Move one, and training starts again.",
];

const data = (text) => [PICKER, "The data", `${text} You can choose another data set here.`];

function drawn({ kind, classes, sizes }) {
  const inputs = kind === "curve" ? "its x" : "its position";
  const answer = classes.length ? "its class, shown by its colour and shape" : "its value";
  const middle = sizes.length > 2 ? "through the hidden nodes " : "";
  const network =
    `A point's inputs enter on the left and flow ${middle}to the output on the right. Each square ` +
    "is a node, and shows what it computes. Each line is a weight, a number that training adjusts.";
  let result = [
    "The decision boundary",
    "The background colour is the class that the network would predict at each place. The line " +
      "where that prediction changes is the decision boundary. Training moves it, step by step.",
  ];
  if (!classes.length) {
    const shown = kind === "curve" ? "The thick curve" : "The background colour";
    const text = `${shown} is the value that the network predicts at each place.`;
    result = ["The prediction", `${text} Training tries to make it match the points.`];
  }
  return [
    data(
      `Each point in the large picture is one example. The network is given ${inputs}, and must predict ${answer}.`,
    ),
    [".gn-diagram", "The network", network],
    [".gn-boundary", ...result],
  ];
}

function images({ target: [thing], sizes, channels, isPictures }) {
  const [inputs, ink] = [count(sizes[0]), isPictures ? "brightness" : "ink"];
  const meaning =
    sizes.length > 2
      ? "With hidden layers, a pixel has no single weight in that score. So each image shows the " +
        `gradient: how much ${ink} at each pixel changes the score, on average.`
      : `Each score has one weight for every input. A weight image draws those ${inputs} weights where ` +
        "their pixels are, so you can see what that score looks for.";
  const colours =
    channels > 1
      ? IN_COLOUR
      : `More ${ink} on a blue pixel raises that class's score, and on an orange pixel lowers it. ` +
        "The stronger the colour, the more that pixel counts.";
  const zero =
    thing === "digit" ? " Look at the 0: ink in its middle should count against it." : "";
  const panel = ".gn-class-images";
  return [
    data(`Each example is an image of 28×28 pixels, which gives the network ${inputs} inputs.`),
    [panel, "One image for each class", `The network gives each class a score. ${meaning}`],
    [panel, "How to read the colours", colours + (sizes.length > 2 ? "" : zero)],
    [
      ".gn-samples",
      "The predictions",
      "The network never learns from these images. Under each is the class with the highest " +
        "score, whether that is right, and how sure the network is.",
    ],
  ];
}

function columns({ classes }) {
  const results = classes.length
    ? "This confusion matrix counts rows by their true class and their predicted class."
    : "Each dot compares one row's predicted value with its true value.";
  return [
    data("Each row of your table is one example, and its columns are the network's features."),
    [
      ".gn-columns:not(.gn-columns + *)",
      "The network",
      "This shows how each feature moves the prediction.",
    ],
    [".gn-columns + .gn-columns", "The predictions", `${results} The diagonal is exactly right.`],
  ];
}

/** The steps for the scene that the player shows. Without one, there are no pictures to explain. */
export function stepsFor(scene) {
  if (!scene) return [data("A network learns from examples."), SLIDERS];
  return [...({ images, columns }[scene.kind] ?? drawn)(scene), LOSS, SLIDERS];
}
