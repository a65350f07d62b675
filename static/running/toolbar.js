/** The player's buttons and timeline, and their keys. */

import { edit } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { usesKey, wasOnlyClicked } from "../lib/keys.js";
import { setLabel } from "../lib/terms.js";
import { Part } from "../lib/view.js";

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const KEYS = { " ": "toggle", ArrowRight: "step", ArrowLeft: "back", r: "restart", R: "restart" };
Object.assign(KEYS, { ".": "toggle", b: "toggle" }); // a clicker's button that blanks a slide

export class Toolbar extends Part {
  /** @param commands functions named toggle, step, back, restart, scrub, settle, branch and longer */
  constructor(commands) {
    super();
    const icon = (name, label, key) =>
      el("button", {
        class: `gn-icon gn-${name}`,
        "aria-label": label,
        title: `${label} (${key})`,
        onclick: () => commands[name](),
      });
    this.play = icon("toggle", "Play or pause", "Space");
    this.forward = icon("step", "Step", "→");
    this.timeline = el("input", {
      type: "range",
      min: 0,
      "aria-label": "Timeline",
      oninput: () => commands.scrub(Number(this.timeline.value)),
      onchange: () => commands.settle(),
    });
    this.labels = el("div", { "aria-hidden": "true" });
    const speeds = SPEEDS.map((speed) => el("option", { value: speed }, `${speed}× speed`));
    this.speedPicker = el("select", { "aria-label": "Speed" }, ...speeds);
    this.speedPicker.value = "1";
    this.step = el("b");
    this.epoch = el("span");
    const help = "Change the learning rate or lambda from this step on";
    this.branch = el("button", { title: help, hidden: true, onclick: () => commands.branch() });
    this.longer = el("button", { hidden: true, onclick: () => commands.longer() }, "Train longer");
    const reset = () => edit({ set_defaults: 1 });
    this.defaults = el("button", { class: "gn-quiet", hidden: true, onclick: reset });
    this.element = el(
      "div",
      { class: "gn-toolbar" },
      icon("restart", "Restart", "R"),
      this.play,
      this.forward,
      el("div", { class: "gn-stack gn-clock" }, this.step, this.epoch),
      el("div", { class: "gn-timeline" }, this.timeline, this.labels),
      el("div", { class: "gn-extras" }, this.defaults, this.speedPicker, this.branch, this.longer),
    );

    const onKey = (event) => {
      const command = KEYS[event.key];
      const taken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
      if (!command || taken || usesKey(event.target, event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      commands[command]();
    };
    this.listen(document, "keydown", onKey);
    // A clicked control would act on the key itself, before it came up to the document.
    const getThereFirst = (event) => wasOnlyClicked(event.target, event.key) && onKey(event);
    this.listen(document, "keydown", getThereFirst, { capture: true });
  }

  get speed() {
    return Number(this.speedPicker.value);
  }

  /** Frames are densest at first, so the timeline says where some round steps are. */
  label(stops) {
    if (String(stops) === this.labelled) return;
    this.labelled = String(stops);
    const last = stops.at(-1);
    const shareAt = (step) => {
      const after = stops.findIndex((stop) => stop >= step);
      const rest = after ? (stops[after] - step) / (stops[after] - stops[after - 1]) : 0;
      return (after - rest) / Math.max(stops.length - 1, 1);
    };
    const powers = [10, 100, 1000, 10000].filter((step) => step < last && shareAt(step) < 0.84);
    const steps = new Set([0, ...powers.filter((step) => shareAt(step) > 0.08), last]);
    const mark = (step) => el("span", { style: `left: ${100 * shareAt(step)}%` }, count(step));
    this.labels.replaceChildren(...[...steps].map(mark));
  }

  show(playback, options, { tools }) {
    const { scene, index, stops, frames, playing, target } = playback;
    const { step } = frames[index].scores;
    const epoch = scene.rows[0] ? (step * scene.batch) / scene.rows[0] : 0;
    setText(this.step, `Step ${count(step)}`);
    setLabel(this.epoch, `epoch ${epoch.toFixed(epoch < 10 ? 2 : 0)}`);
    this.play.ariaLabel = playing ? "Pause" : "Play";
    this.label(stops);
    this.timeline.max = stops.length - 1;
    this.timeline.value = target ?? index;
    this.timeline.ariaValueText = `Step ${count(step)} of ${count(scene.steps)}`;
    this.isFinishing =
      Boolean(options.from) && (playing || playback.atEnd || step === options.from);
    setText(this.branch, this.isFinishing ? "Finish the change" : "Continue from here");
    // Each is there only while it applies.
    const { atEnd, divergedAt } = playback;
    const isPaused = !playing && !atEnd && step > 0;
    const focused = this.element.querySelector(":focus");
    this.branch.hidden = !(tools && (isPaused || this.isFinishing));
    this.longer.hidden = !(tools && atEnd && options.longer && !divergedAt && scene.rows[0]);
    this.speedPicker.hidden = !this.longer.hidden || (tools && isPaused);
    this.forward.style.visibility = atEnd ? "hidden" : ""; // it keeps its place, so nothing jumps
    this.defaults.hidden = !(tools && options.defaults && this.branch.hidden);
    setText(this.defaults, `Use the defaults for ${options.defaults}`);
    if (focused?.hidden || focused?.style.visibility) this.play.focus({ preventScroll: true });
    this.element.dataset.tools = tools;
  }
}
