/** A teacher sets homework. The address holds the choices, and so does the link to hand out. */

import { changed, edit, onAddress, pageUrl, parameters } from "../lib/address.js";
import { el, setText, showText } from "../lib/dom.js";
import { carriedIn, isCarried } from "../lib/lessons.js";
import { loadSheet } from "../lib/mount.js";
import { randomHex, tab } from "../lib/storage.js";
import { View } from "../lib/view.js";
import Handout from "../shell/handout.js";
import { Choice, namesIn, tasksOf, termsOf } from "./choice.js";
import { Key } from "./key.js";

const UNTITLED = "Homework";
const HOW =
  "Tick some tasks, and one link for the whole class appears here. Each student gets their " +
  "own data and numbers, and hands in a small file, which you mark on this page.";
const CHECKING = "Checking that each lesson's solution meets its challenge…";
const EDITIONS =
  "Changing the title or the tasks makes a new homework, with a new link and new numbers. " +
  "Students who have an earlier link keep its tasks, and their work on it does not carry over.";
const NUMBERS =
  "Each lesson also asks for a number from the student's own run, for half its points";
const TERMS =
  "Settle the points before you hand out the link: marking uses those that most hand-ins have. " +
  "Each student's own numbers deter copying, but they are not security.";
const LONGEST_ADDRESS = 8000;
const TOO_LONG =
  "This link is longer than some web hosts allow. Put its lessons in the lessons folder instead.";

const group = (legend, ...content) => el("fieldset", {}, el("legend", {}, legend), ...content);

export default class Assign extends View {
  /** @param {{advice?: string}} options for the handout */
  constructor(root, options) {
    super(root);
    this.options = options;
    this.key = this.own(new Key());
    loadSheet("homework/tasks.css");
    loadSheet("shell/handout.css");
    root.append(el("progress", { "aria-label": "Loading" }));
    this.stops.push(onAddress(() => this.choices && this.show()));
    this.load();
  }

  async load() {
    // A tick rewrites the address from the list, so that must hold any linked lesson from the start.
    const tasks = namesIn(parameters(), "tasks").filter(isCarried).join();
    const linked = tasks && { link: changed("", { tasks }) };
    const answer = await this.channel.ask({ view: "homework-choices", ...linked });
    if (!answer) return;
    const { problem, lessons, exercises, limits } = answer.header;
    if (problem) return this.root.replaceChildren(problem);
    const [onTick, onType] = [() => this.change(), () => this.changeTerms()];
    this.make = (...what) => new Choice(...what, { limits, onTick, onType });
    const code = exercises.map(({ name, title }) => this.make("exercises", name, title, ""));
    const others = [
      this.make("worksheet", "worksheet", "Worksheet", "one step of backpropagation"),
      this.make("project", "project", "Project", "a report, which you mark"),
    ];
    this.choices = [...code, ...others];
    this.lessons = group("Lessons");
    this.addLessons(lessons);
    const oninput = () => edit({ homework: this.title.value || null }, { replace: true });
    this.title = el("input", { maxlength: limits.name, placeholder: UNTITLED, oninput });
    const reasons = lessons
      .filter(({ leftOff }) => leftOff)
      .map(({ title, leftOff }) => el("p", {}, `${title}: ${leftOff}.`));
    const summary = el("summary", {}, "Lessons that cannot be set");
    const pasted = el("input", { placeholder: "Paste its link", oninput: () => this.add(pasted) });
    const choices = el(
      "div",
      { class: "gn-tasks" },
      el("label", { class: "gn-field" }, "Title", this.title),
      this.lessons,
      reasons.length ? el("details", { class: "gn-hint" }, summary, ...reasons) : "",
      el("label", { class: "gn-field" }, "Add a lesson that you made", pasted),
      group("Coding exercises", ...code.map(({ box }) => box)),
      group("Other tasks", ...others.map(({ box }) => box)),
    );
    this.root.replaceChildren(el("div", { class: "gn-assign" }, choices, this.layOutcome()));
    this.show();
  }

  /** The column beside the choices: their points and questions, the link, and the key. */
  layOutcome() {
    this.numbers = el("input", { type: "checkbox", onchange: () => this.change() });
    this.numbersBox = el("label", { class: "gn-choice" }, this.numbers, NUMBERS);
    this.rows = el("tbody");
    const headings = ["Task", "Points", "Written question (optional)"].map((t) => el("th", {}, t));
    const head = el("thead", {}, el("tr", {}, ...headings));
    this.terms = el("table", {}, el("caption", { class: "gn-hint" }, TERMS), head, this.rows);
    this.trial = el("a", { target: "_blank" }, "Try it as a student");
    this.host = el("div");
    this.warning = el("p", { class: "gn-notes" });
    const onclick = () => this.renew();
    const again = el("button", { onclick }, "Set the same tasks as a new homework");
    const editions = el("p", { class: "gn-hint" }, EDITIONS);
    const footer = el("footer", {}, this.trial, again);
    this.ready = el("div", { class: "gn-tasks" }, this.warning, this.host, editions, footer);
    this.status = el("p", { class: "gn-panel gn-assign-empty", role: "status" });
    const parts = [this.terms, this.numbersBox, this.ready, this.status, this.key.element];
    return el("div", { class: "gn-tasks" }, ...parts);
  }

  /** Offer those that are not on offer yet. Returns whether there were any. */
  addLessons(lessons) {
    const known = this.choices.filter(({ kind }) => kind === "tasks");
    const added = lessons
      .filter(({ name, leftOff }) => !leftOff && !known.some((each) => each.name === name))
      .map(({ name, title, isImages }) => {
        const hints = [isCarried(name) && "from a link", isImages && "slower: uses images"];
        return this.make("tasks", name, title, hints.filter(Boolean).join("; "));
      });
    this.choices.splice(known.length, 0, ...added);
    this.lessons.append(...added.map(({ box }) => box));
    return added.length > 0;
  }

  /** Tick the lesson whose link is in an input. */
  add(input) {
    const name = carriedIn(input.value);
    input.setCustomValidity(name || !input.value ? "" : "Paste a link that “Make a lesson” gave.");
    if (!input.reportValidity() || !name) return;
    input.value = "";
    const tasks = [...new Set([...namesIn(parameters(), "tasks"), name])];
    const terms = termsOf(this.chosen, tasks.length);
    edit({ ...this.ticked, ...terms, tasks: tasks.join(), edition: randomHex(8) });
  }

  get chosen() {
    return this.choices.filter((choice) => choice.isTicked);
  }

  /** What is ticked, as parameters of this page. Numbers are asked for unless it says otherwise. */
  get ticked() {
    const tasks = tasksOf(this.chosen);
    return { ...tasks, numbers: tasks.tasks && !this.numbers.checked ? 0 : null };
  }

  /** Tasks that this tab has had before get their edition back, so a slip makes no new homework. */
  change() {
    const earlier = tab.read().editions[changed("", this.ticked)];
    edit({ ...this.ticked, ...termsOf(this.chosen), edition: earlier ?? randomHex(8) });
  }

  changeTerms() {
    edit({ ...this.ticked, ...termsOf(this.chosen) }, { replace: true });
    this.show();
  }

  /** After this, no change of tasks leads back to an earlier homework. */
  renew() {
    tab.write({ editions: {} });
    edit({ edition: randomHex(8) });
  }

  show() {
    const here = parameters();
    const [title, edition] = ["homework", "edition"].map((name) => here.get(name) ?? "");
    if (this.title.value !== title) this.title.value = title;
    for (const choice of this.choices) choice.show(here);
    this.numbers.checked = here.get("numbers") !== "0";
    const { chosen, ticked } = this;
    const isAny = chosen.length > 0;
    if (isAny && !edition) return edit({ edition: randomHex(8) }, { replace: true });
    if (isAny) tab.write({ editions: { ...tab.read().editions, [changed("", ticked)]: edition } });
    const rows = chosen.map(({ row }) => row);
    const isSame = rows.length === this.rows.children.length && rows.every((row) => row.parentNode);
    if (!isSame) this.rows.replaceChildren(...rows);
    [this.terms.hidden, this.numbersBox.hidden] = [!isAny, !ticked.tasks];
    this.key.show(changed("", { tasks: ticked.tasks }));
    this.vet(changed("", { tasks: here.get("tasks") || null }));

    const numbers = ticked.tasks && this.numbers.checked ? 1 : null;
    const set = { homework: title.trim() || UNTITLED, ...ticked, numbers, ...termsOf(chosen) };
    const link = changed("", { ...set, edition: edition || null });
    this.trial.href = pageUrl("Homework", link);
    const longest = Math.max(0, ...chosen.map(({ name }) => name.length)); // a lesson's address adds it
    const isLong = this.trial.href.length + longest > LONGEST_ADDRESS;
    showText(
      this.warning,
      [...(numbers ? this.cautions : []), isLong ? TOO_LONG : ""].join(" ").trim(),
    );
    this.handout ??= this.own(new Handout(this.host, { ...this.options, link, page: "Homework" }));
    this.handout.update({ link, page: "Homework" });
  }

  /** Show the link, or else the reason that there is none yet. */
  withhold() {
    const { chosen, fault } = this;
    const reason = fault || (chosen.length ? chosen.map((each) => each.fault).find(Boolean) : HOW);
    setText(this.status, reason ?? "");
    [this.status.hidden, this.ready.hidden] = [!reason, Boolean(reason)];
  }

  /** No link is given until each lesson that is ticked has been trained, and found to be fair. */
  async vet(link) {
    if (link === this.vetted) return this.withhold();
    [this.vetted, this.fault, this.cautions] = [link, link && CHECKING, []];
    this.channel.cancel();
    this.withhold();
    if (!link) return;
    const hear = ({ header }) => this.addLessons(header.lessons ?? []) && this.show();
    const answer = await this.channel.askUntilDone({ view: "homework-choices", link }, hear);
    if (!answer) return;
    this.fault = answer.header.problem ?? answer.header.faults.join(" ");
    this.cautions = answer.header.cautions ?? [];
    this.show();
  }
}
