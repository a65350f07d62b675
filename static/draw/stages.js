/** The preprocessing steps from a picture to a network's input, and controls that alter them. */

import { classColour, ramp, theme } from "../lib/colours.js";
import { el, panel, Raster, Surface, setText, tickBox } from "../lib/dom.js";
import { labelled, sentence } from "../lib/terms.js";

const SIDE = 28;
const UNCHANGED = {
  even: true,
  resize: true,
  centre: true,
  right: 0,
  down: 0,
  turn: 0,
  invert: false,
};

/** The address's parameters that change a digit. */
export const SWITCHES = Object.keys(UNCHANGED);

/** The centre of mass of a 28×28 image, as [column, row]. */
function centreOfMass(pixels) {
  const moment = (place) => pixels.reduce((sum, ink, at) => sum + ink * place(at), 0);
  const mass = moment(() => 1) || 1;
  return [moment((at) => at % SIDE) / mass, moment((at) => Math.floor(at / SIDE)) / mass];
}

class Stage {
  constructor(title, marksCentre = false) {
    this.marksCentre = marksCentre;
    this.surface = new Surface(() => this.draw());
    this.note = el("span", { class: "gn-hint" });
    this.element = el(
      "div",
      { class: "gn-stack gn-step-of" },
      title,
      this.surface.element,
      this.note,
    );
  }

  show(pixels, shape, note) {
    Object.assign(this, { pixels, shape });
    setText(this.note, note);
    this.surface.describe(`${this.element.firstChild.textContent}: ${pixels ? note : "empty"}`);
    this.draw();
  }

  draw() {
    const context = this.surface.begin();
    if (!context) return;
    const { width, height } = this.surface;
    const [rows, columns] = this.shape ?? [1, 1];
    const scale = Math.min(width, height) / Math.max(rows, columns);
    const [raster, colours] = [new Raster(columns, rows), ramp(theme.text)];
    raster.pixels.set(raster.pixels.map((_, at) => colours[(this.pixels?.[at] ?? 0) >> 1]));
    context.translate((width - columns * scale) / 2, (height - rows * scale) / 2);
    context.scale(scale, scale);
    context.imageSmoothingEnabled = scale < 2;
    context.drawImage(raster.flush(), 0, 0);
    if (!this.pixels || !this.marksCentre) return;
    context.fillStyle = classColour(1);
    context.fillRect(14.35, 0, 0.3, SIDE);
    context.fillRect(0, 14.35, SIDE, 0.3);
    context.fillStyle = classColour(0);
    context.arc(...centreOfMass(this.pixels).map((value) => value + 0.5), 1.1, 0, 2 * Math.PI);
    context.fill();
  }
}

export class Stages {
  /** `hold` is told of a slider that is being dragged, and `change` of a choice that is made. */
  constructor({ mostShift, mostTurn }, { hold, change }) {
    const choice = (name, value) => ({ [name]: value === UNCHANGED[name] ? null : Number(value) });
    this.inputs = {};
    this.outputs = {};
    const tick = (name, text) => {
      const box = tickBox(text, (isOn) => change(choice(name, isOn)));
      this.inputs[name] = box.control;
      return box;
    };
    const slider = (name, text, most, step = 1) => {
      const oninput = ({ target }) => {
        this.showChoices({ [name]: target.value });
        hold(choice(name, target.valueAsNumber));
      };
      // A slider that is let go where it began has no `change`.
      const onchange = ({ target }) => change(choice(name, target.valueAsNumber));
      const range = { type: "range", min: -most, max: most, step, "aria-label": text };
      this.inputs[name] = el("input", { ...range, oninput, onchange, onpointerup: onchange });
      this.outputs[name] = el("span");
      return el("label", { class: "gn-slider" }, text, this.inputs[name], this.outputs[name]);
    };
    this.stages = {
      ink: new Stage(el("h3", {}, "1. Find the ink")),
      cropped: new Stage(el("h3", {}, "2. Crop")),
      evened: new Stage(tick("even", "3. Even strokes")),
      fitted: new Stage(tick("resize", "4. Fit to 20×20"), true),
      centred: new Stage(tick("centre", "5. Centre"), true),
      input: new Stage(el("h3", {}, "6. The input")),
    };
    const reset = () => change(Object.fromEntries(SWITCHES.map((name) => [name, null])));
    this.reset = el("button", { onclick: reset }, "Reset");
    const hint = "Untick a step to see why it is needed. The dot is the ink's centre of mass.";
    const title = labelled("h2", "Preprocessing to match MNIST");
    this.element = el(
      "div",
      { class: "gn-workshop" },
      panel(
        "gn-stages",
        el("header", {}, title, el("span", { class: "gn-hint" }, hint)),
        el("div", {}, ...Object.values(this.stages).map((stage) => stage.element)),
      ),
      panel(
        "gn-breakers",
        "Try to break it",
        sentence("span", "A dense layer ties each weight to a pixel.", { class: "gn-hint" }),
        slider("right", "Shift right", mostShift),
        slider("down", "Shift down", mostShift),
        slider("turn", "Rotate", mostTurn, 5),
        el("div", {}, tick("invert", "Invert ink and paper"), this.reset),
      ),
    );
    this.showChoices(UNCHANGED);
  }

  /** Set some of the switches and sliders. */
  showChoices(choices) {
    for (const name of SWITCHES.filter((name) => name in choices)) {
      const [input, output, value] = [this.inputs[name], this.outputs[name], choices[name]];
      input[output ? "value" : "checked"] = value;
      if (output) setText(output, `${value}${name === "turn" ? "°" : " px"}`.replace("-", "−"));
    }
  }

  /** Show the stages of a reply, and its choices unless a slider `isHeld`. */
  show({ stages, choices }, arrays, isHeld) {
    if (choices && !isHeld) this.showChoices(choices);
    const notes = stages ? this.notes(stages, choices, arrays) : {};
    for (const [name, stage] of Object.entries(this.stages)) {
      stage.show(arrays[name], stages?.shapes[name], notes[name] ?? "");
    }
  }

  notes({ picture, crop, stroke, usualStroke }, state, arrays) {
    const offCentre = (pixels) => {
      const [column, row] = centreOfMass(pixels);
      return `${Math.hypot(column - 14, row - 14).toFixed(1)} px off centre`;
    };
    const changed = state.right || state.down || state.turn || state.invert;
    return {
      ink: `${picture[1]}×${picture[0]} px`,
      cropped: `${crop[1]}×${crop[0]} px`,
      evened: `${stroke.toFixed(1)}${state.even ? ` → ${usualStroke}` : ""} px wide`,
      fitted: offCentre(arrays.fitted),
      centred: offCentre(arrays.centred),
      input: changed ? "28×28, as you broke it" : "28×28 = 784 numbers",
    };
  }
}
