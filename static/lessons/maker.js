/** A teacher makes a lesson from a run. See nn_core/live/views/lessons/making.py. */

import {
  addressOfPage,
  changed,
  edit,
  embedding,
  go,
  link,
  onAddress,
  parameters,
} from "../lib/address.js";
import { button, el, followLink, setText, showDialog, showText, Tabs } from "../lib/dom.js";
import { opening } from "../lib/lessons.js";
import { announce } from "../lib/notice.js";
import { isUnsaved, onRemember, tab } from "../lib/storage.js";
import { Channel } from "../lib/transport.js";
import { View } from "../lib/view.js";
import { Draft } from "./draft.js";
import { Controls, Options, textField } from "./maker-fields.js";
import { Goal } from "./maker-goal.js";
import { HandOut } from "./maker-hand-out.js";
import { NumberRun } from "./maker-number.js";
import { Stage } from "./maker-stage.js";

const STEPS = {
  question: "1. Question",
  run: "2. Run",
  challenge: "3. Challenge",
  out: "4. Hand out",
};
const PAUSE_MS = 150; // in typing, before Python is asked
const MOST_FILE_BYTES = 200_000;
const UNSAVED = "This browser is not keeping the draft, so finish it before you leave this page.";
const MARKDOWN = "This lesson's texts are Markdown, as in its file.";
const FATES = {
  new: "This new lesson will replace your earlier draft when you first edit it.",
  moved: "Your draft has another run, and needs solving again.",
  opened: "Your draft was replaced.",
};

const stepOnScreen = () =>
  parameters().get("step") in STEPS ? parameters().get("step") : "question";
const partOnScreen = () => `${location.pathname} ${parameters().get("part")}`;

export default class Maker extends View {
  /** @param {{player: object, onSite: boolean}} options */
  constructor(root, { player, onSite }) {
    super(root);
    Object.assign(this, {
      heard: {},
      opener: new Channel(),
      draft: new Draft(() => this.edited()),
    });
    this.stage = this.own(new Stage(player));
    this.handOut = this.own(new HandOut(this.draft, onSite));
    this.goal = new Goal(this.draft, (run) => this.showRun(run));
    this.tabs = new Tabs("Step", (step) => edit({ step }));
    this.note = el("p", { class: "gn-notes", role: "alert", hidden: "" });
    this.preview = button("Preview as a student", () => this.showPreview());
    const tools = [
      this.preview,
      button("Open", () => this.askToOpen(), { title: "Open a lesson's file or link" }),
      button("New", () => this.open({}), { title: "Begin a new lesson from the run on screen" }),
    ];
    const header = el("header", {}, this.tabs.element, el("div", { class: "gn-row" }, ...tools));
    const beside = el("div", {}, this.makeChoice(), this.stage.element);
    this.form = this.makeForm();
    this.work = el("div", { class: "gn-maker-work", hidden: "" }, this.form, beside);
    this.loading = el("progress", { "aria-label": "Loading" });
    root.classList.add("gn-stack", "gn-maker");
    root.append(header, this.note, this.loading, this.work, this.handOut.element);
    this.stops.push(
      onAddress(() => this.follow()),
      onRemember(() => this.draft.catchUp() && this.edited()),
      () => this.opener.cancel(),
      () => clearTimeout(this.timer),
    );
    this.follow();
  }

  makeForm() {
    const text = (...described) => textField(this.draft, ...described);
    this.steps = {
      question: [
        text("title", "Title", { maxlength: 80 }),
        text("intro", "Introduction (optional)", { rows: 3 }),
        text("predict.question", "Question, asked before anything runs", { rows: 2 }),
        new Options(this.draft),
      ],
      run: [
        new Controls(this.draft, () => this.showRun(this.heard.start, true)),
        text("run.text", "What to watch or try (optional)", { rows: 3 }),
        text("explain.text", "Explanation, shown after the run", { rows: 6 }),
      ],
      challenge: [
        this.goal,
        text("challenge.text", "Challenge, in your words", { rows: 2 }),
        text("challenge.hint", "Hint (optional)", { rows: 2 }),
        new NumberRun(this.draft),
      ],
    };
    const names = Object.keys(STEPS);
    const next = () => edit({ step: names[names.indexOf(stepOnScreen()) + 1] });
    this.reset = button("Back to the lesson's run", () => this.showRun(this.heard.start));
    this.about = el("p", { class: "gn-hint" });
    const footer = el("div", { class: "gn-row" }, button("Next", next, { class: "gn-primary" }));
    footer.append(this.reset);
    const fields = Object.values(this.steps).flatMap((parts) => parts.map((part) => part.element));
    return el("div", { class: "gn-stack gn-maker-form" }, ...fields, footer, this.about);
  }

  /** What stands in place of the player while a choice of run is open, or the table is missing. */
  makeChoice() {
    this.difference = el("p");
    const resume = () => this.showRun(this.heard.start, true);
    this.resume = button("Go on with the draft", resume, { class: "gn-primary" });
    const move = () => this.open({ values: this.draft.values, takesRun: true });
    const buttons = [
      this.resume,
      button("Use this run in the draft", move),
      button("Begin a new lesson from this run", () => this.open({})),
    ];
    const row = el("div", { class: "gn-row" }, ...buttons);
    this.choice = el("div", { class: "gn-panel gn-maker-choice" }, this.difference, row);
    return this.choice;
  }

  /** Put a run on screen. The player lets weights be dragged only if students can drag them. */
  showRun(run, replace = false, step = stepOnScreen()) {
    const own = { part: "make", step, ...this.handParameter, ...Object.fromEntries(embedding()) };
    go(changed(run, { ...own, tab: this.draft.get("run.tab") }), { replace });
  }

  get handParameter() {
    return { controls: this.draft.get("run.controls").includes("hand") ? null : "none" };
  }

  follow() {
    if (parameters().get("part") !== "make") return; // the view is about to go
    if (!this.draft.values || (!this.draft.isKept && parameters().has("begin")))
      return this.open({});
    this.show();
    this.ask();
  }

  edited() {
    this.channel.cancel();
    this.isStale = true;
    this.show();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.ask(), PAUSE_MS);
  }

  async ask() {
    clearTimeout(this.timer);
    const isJudging = ["challenge", "out"].includes(stepOnScreen());
    const request = { view: "lesson-draft", link: link(), ...this.draft.held, isJudging };
    await this.channel.askUntilDone(request, ({ header }) => this.hear(header));
  }

  hear(heard) {
    if (heard.problem) return this.show(heard.problem);
    if (heard.outOfReach.length && !this.draft.isKept) return this.open({});
    Object.assign(this, { heard, isStale: false });
    this.show();
    if (this.isPreviewDue) return this.showPreview();
    if (this.isChoosing || !heard.start) return;
    if (this.isForeign) return this.showRun(heard.start, true);
    this.goal.hear(heard);
    edit({ ...this.handParameter, begin: null }, { replace: true });
  }

  /** Whether the teacher came with another run, and has yet to say what becomes of the draft. */
  get isChoosing() {
    return parameters().has("begin") && this.isForeign && this.heard.start !== "";
  }

  /** Whether the run on screen is not one of the lesson's, or was brought to make a new one. */
  get isForeign() {
    const { outOfReach = [], changes = {}, start } = this.heard;
    const isBrought = parameters().has("begin") && Object.keys(changes).length > 0;
    return outOfReach.length > 0 || isBrought || start === "";
  }

  show(problem) {
    const [{ draft, heard, isForeign }, step] = [this, stepOnScreen()];
    showText(this.note, problem ?? (draft.isKept && isUnsaved() && UNSAVED));
    this.tabs.show(STEPS, step);
    const isReady = Boolean(heard.choices);
    this.loading.hidden = isReady || Boolean(problem);
    this.preview.disabled = !isReady;
    this.work.hidden = !isReady || step === "out";
    this.stage.show(this.work.hidden || isForeign ? null : heard);
    // A link is never shown for values that have been edited since.
    this.handOut.show(step === "out" && heard.isJudged && !this.isStale ? heard : {});
    if (!isReady) return;
    for (const [name, parts] of Object.entries(this.steps)) {
      for (const part of parts) {
        part.element.hidden = name !== step;
        if (name === step) part.show(heard);
      }
    }
    const markdown = draft.get("plain") ? "" : MARKDOWN;
    setText(this.about, `The lesson's run is ${heard.about}. ${markdown}`);
    this.reset.hidden = isForeign || !Object.keys(heard.changes).length;
    this.form.hidden = this.isChoosing;
    this.choice.hidden = !this.isChoosing && Boolean(heard.start);
    this.resume.hidden = !heard.start;
    setText(this.difference, this.describeDifference());
  }

  describeDifference() {
    const [{ start, outOfReach }, title] = [this.heard, this.draft.get("title")];
    const name = title ? `Your draft, “${title}”,` : "Your draft";
    if (!start) {
      const file = this.draft.get("table.file");
      return `${name} trains on ${file}. To see it run, upload that table on the app's Train page.`;
    }
    const what = outOfReach.length ? ` They differ in: ${outOfReach.join(", ")}.` : "";
    return `${name} is about a different run from the one that you came here with.${what}`;
  }

  /** Have Python make a draft, and hold it. Resolves to any problem. */
  async load(request) {
    const answer = await this.opener.ask({ view: "lesson-draft", link: link(), ...request });
    if (!answer) return null;
    const { problem, values, start, hasComments } = answer.header;
    if (problem) return problem;
    const [before, from] = [this.draft.kept, link()];
    const isNew = !Object.keys(request).length;
    this.hold({ values, fileName: request.fileName }, !isNew);
    const step = request.takesRun || (isNew && !before) ? stepOnScreen() : "question";
    this.showRun(start, isNew || request.takesRun, step);
    this.ask();
    const undo = () => {
      this.hold(before, true);
      go(from);
      this.ask();
    };
    const said = [
      before && FATES[isNew ? "new" : request.takesRun ? "moved" : "opened"],
      hasComments && "The file's comments are not kept.",
    ];
    if (said.some(Boolean))
      announce(said.filter(Boolean).join(" "), before ? undo : null, partOnScreen);
    return null;
  }

  hold(held, isKept) {
    this.channel.cancel();
    this.heard = {};
    this.goal.measures = [];
    this.draft.replace(held, isKept);
  }

  async open(request) {
    const problem = await this.load(request);
    if (problem) this.show(problem);
  }

  askToOpen() {
    const note = el("p", { class: "gn-notes", role: "alert", hidden: "" });
    const finish = (problem) => (problem ? showText(note, problem) : box.close());
    const onchange = async () => {
      const [file] = picker.files;
      const text = file.size > MOST_FILE_BYTES ? null : await utf8(file);
      picker.value = "";
      if (text === null) finish(`${file.name} is not a lesson's file: a short text, in UTF-8.`);
      else finish(await this.load({ text, fileName: file.name }));
    };
    const onsubmit = async (event) => {
      event.preventDefault();
      finish(await this.load({ pasted: pasted.value }));
    };
    const picker = el("input", { type: "file", accept: ".toml", onchange });
    const pasted = el("input", { required: "" });
    const field = (label, input) => el("label", { class: "gn-maker-field" }, label, input);
    const parts = [field("A lesson's file", picker), field("Or its link", pasted)];
    const open = el("button", { class: "gn-primary" }, "Open the link");
    const form = el("form", { class: "gn-stack", onsubmit }, ...parts, open, note);
    const box = showDialog(this.root, "Open a lesson to edit it", form);
  }

  /** The preview is the lesson's own page. One that is not ready shows what it lacks instead. */
  showPreview() {
    this.isPreviewDue = this.isStale;
    if (this.isStale) return;
    const { preview: name, toDo } = this.heard;
    if (name) {
      tab.write({ preview: { name, from: link() } });
      return followLink(this.root, addressOfPage("Lessons", opening(name)));
    }
    edit({ step: "out" });
    const lack = this.heard.start ? "a lesson short enough for a link" : "the lesson's table";
    announce(`A preview needs ${toDo.length ? "these things to be done first" : lack}.`);
  }

  retheme() {
    this.show();
  }
}

async function utf8(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    return null;
  }
}
