/** The Draw page's main view: the pad, each network's prediction, and the preprocessing steps. */

import { changed, edit, link, onAddress } from "../lib/address.js";
import { el, panel, setText, showText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { Pad } from "../lib/pad.js";
import { View } from "../lib/view.js";
import { part } from "../lib/wire.js";
import { CROP_KEYS, Cropper } from "./cropper.js";
import { Desk } from "./desk.js";
import { Found } from "./found.js";
import { Notice } from "./notice.js";
import { Reading } from "./reading.js";
import { Stages, SWITCHES } from "./stages.js";

const unanswered = (name) => ({ name, facts: "" });

/** One network's name and predicted digit, for a small screen. */
function brief({ name, answer, problem, untrained }) {
  if (problem || untrained) return el("span", {}, name, el("i", {}, "see below"));
  return el("span", {}, name, el("b", {}, `${answer?.winner ?? "?"}`));
}

export default class Draw extends View {
  desk = new Desk(SWITCHES);
  notice = this.own(new Notice(() => this.ask()));
  readings = [];
  held = null; // a slider's value while it is dragged, which is not yet in the address

  /** @param options the LIMITS of nn_core/live/views/draw/pad.py */
  constructor(root, options) {
    super(root);
    root.classList.add("gn-draw");
    root.dataset.testid = "draw";
    this.answers = el("div", { class: "gn-answers" });
    this.stages = new Stages(options, {
      hold: (choices) => {
        this.held = choices;
        if (!this.channel.busy) this.ask();
      },
      change: (choices) => {
        this.held = null;
        edit(choices);
      },
    });
    const desk = el("div", { class: "gn-desk" }, this.buildPaper(options), this.answers);
    root.append(desk, this.stages.element);
    this.showReadings(options.networks.map(unanswered));
    const page = location.pathname;
    this.stops.push(onAddress(() => location.pathname === page && this.ask()));
    this.ask();
  }

  buildPaper({ pad, testDigits, wholeCrop }) {
    const doing = (action) => (argument) => {
      const before = link();
      this.desk[action](argument);
      if (link() === before) this.ask(); // otherwise the change of address asks
    };
    const [undo, clear] = [doing("undo"), doing("clear")];
    const borrow = () =>
      edit({
        picture: null,
        crop: null,
        pick: null,
        digit: Math.floor(Math.random() * testDigits),
      });
    const begin = () => {
      this.prompt.hidden = this.original.hidden = true;
    };
    const add = (stroke) => {
      const tapped = this.found.tappedBy(stroke, pad.pen);
      if (tapped < 0) doing("add")(stroke);
      else this.found.pick(tapped);
    };
    this.pad = new Pad(pad, { begin, add });
    this.original = el("img", { class: "gn-overlay", draggable: "false", hidden: "" });
    this.prompt = el("p", { class: "gn-overlay", role: "status" });
    this.found = new Found((index) => edit({ pick: index ? index + 1 : null }));
    const crop = (edges) => edit({ crop: edges?.join(":") ?? null, pick: null });
    this.cropper = new Cropper(wholeCrop, crop, (event) => this.found.pickAt(event));
    this.found.boxes.append(this.cropper.element);
    const cropKeys = el("span", { class: "gn-crop-keys" }, CROP_KEYS);
    this.pad.element.append(this.original, this.prompt, this.found.boxes, cropKeys);
    this.pad.element.addEventListener("keydown", (event) => this.cropper.onKey(event));
    this.pad.element.addEventListener("blur", () => this.cropper.start || this.cropper.release());
    this.borrow = el("button", { onclick: borrow }, "A test digit");
    this.uncrop = el("button", { onclick: () => crop(null) }, "Whole picture");
    this.source = el("span", { class: "gn-hint" });
    this.glance = el("div", { class: "gn-glance", "aria-hidden": "true" });
    this.undo = el("button", { onclick: undo }, "Undo");
    const keys = el("span", { class: "gn-hint gn-keys" }, "Arrows move, Space draws");
    const paper = panel(
      "gn-paper",
      el("header", {}, el("h2", {}, "Your digits"), this.source, keys),
      this.glance,
      el("div", { class: "gn-pad-box" }, this.pad.element),
      this.found.line,
      el(
        "div",
        { class: "gn-buttons" },
        this.undo,
        el("button", { onclick: clear }, "Clear"),
        this.borrow,
        this.uncrop,
      ),
    );
    paper.addEventListener("keydown", (event) => {
      if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
      if (event.key === "Delete") clear();
    });
    return paper;
  }

  update() {
    this.ask();
  }

  async ask() {
    const { desk, held } = this;
    desk.follow();
    const subject = JSON.stringify([desk.now.choices, desk.strokes.length]);
    if (subject !== this.subject) this.reply = null;
    this.subject = subject;
    this.root.dataset.waiting = true;
    this.showPaper();

    const request = { view: "pad", link: changed(link(), held ?? {}), strokes: desk.strokes };
    const answer = await this.channel.ask(request);
    if (!answer) return;
    this.reply = answer.header;
    this.showPaper();
    const { readings, found, picked } = answer.header;
    this.showReadings(readings, answer.arrays.evidence, found?.[picked].doubt);
    this.stages.show(answer.header, answer.arrays, this.held);
    this.root.dataset.waiting = false;
    if (this.held && this.held !== held) this.ask();
  }

  /** With no `readings`, the request was refused, and the last predictions are removed. */
  showReadings(readings, evidence, doubt) {
    const shown = readings ?? this.readings.map(({ title }) => unanswered(title));
    if (this.readings.length !== shown.length) {
      this.readings = shown.map(() => new Reading());
      this.answers.replaceChildren(...this.readings.map((reading) => reading.element));
      this.answers.dataset.count = shown.length;
      this.readings[0].element.append(this.notice.element);
    }
    this.readings.forEach((reading, index) => {
      reading.show(shown[index], evidence && part(evidence, index, shown.length), doubt);
    });
    this.notice.show(shown[0] ?? {});
    this.glance.replaceChildren(...shown.map(brief));
  }

  showPaper() {
    const { source, strokes, past } = this.desk;
    const { original, truth, choices, problem, notes } = this.reply ?? {};
    const asPicture = { locked: true, label: `Your picture. ${CROP_KEYS}` };
    this.pad.show(strokes, source === "picture" ? asPicture : {});
    this.undo.disabled = !past.length;
    this.borrow.hidden = source === "picture" && Boolean(choices?.crop);
    this.uncrop.hidden = !this.borrow.hidden;

    let about = this.pad.room ? "mouse, finger or pen" : "the pad is full";
    if (source === "picture") about = original ? "drag to crop; Clear to draw" : "Clear to draw";
    if (truth !== undefined) about = `test image ${count(choices.digit)}, labelled ${truth}`;
    setText(this.source, about);
    if (this.pad.stroke) return;
    this.found.show(this.reply ?? {});
    this.cropper.show(source === "picture" && original, choices?.crop);
    this.original.hidden = !original;
    if (original) Object.assign(this.original, { src: original, alt: about });
    this.original.dataset.source = source;

    const trouble = problem ?? notes?.join(" ");
    let prompt = strokes.length || original ? "" : "Draw a digit here, or several";
    if (source && !this.reply) prompt = "Reading it…";
    showText(this.prompt, trouble || prompt);
    this.prompt.classList.toggle("gn-problem", Boolean(problem));
    this.prompt.classList.toggle("gn-remark", Boolean(trouble && !problem));
  }
}
