/** A teacher sets homework. The address holds the choices, and so does the link to hand out. */

import { changed, edit, onAddress, pageUrl, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { SET } from "../lib/homework.js";
import { loadSheet } from "../lib/mount.js";
import { randomHex, tab } from "../lib/storage.js";
import { View } from "../lib/view.js";
import Handout from "../shell/handout.js";

const UNTITLED = "Homework";
const HOW =
  "Tick some tasks, and one link for the whole class appears here. Each student gets their " +
  "own data and numbers, and hands in a small file, which you mark on this page.";
const CHECKING = "Checking that each lesson's solution meets its challenge…";
const EDITIONS =
  "Changing the title or the tasks makes a new homework, with a new link and new numbers. " +
  "Students who have an earlier link keep its tasks, and their work on it does not carry over.";

function choice(label, hint, attributes) {
  const input = el("input", { type: "checkbox", ...attributes });
  const element = el("label", {}, input, el("span", {}, label, " ", el("small", {}, hint)));
  return { input, element };
}

export default class Assign extends View {
  /** @param {{advice?: string}} options for the handout */
  constructor(root, options) {
    super(root);
    this.options = options;
    loadSheet("homework/tasks.css");
    loadSheet("shell/handout.css");
    root.append(el("progress", { "aria-label": "Loading" }));
    this.stops.push(onAddress(() => this.boxes && this.show()));
    this.load();
  }

  async load() {
    const answer = await this.channel.ask({ view: "homework-choices" });
    if (!answer) return;
    const { problem, lessons, limits } = answer.header;
    if (problem) return this.root.replaceChildren(problem);
    const onchange = () => this.change();
    this.boxes = lessons
      .filter(({ leftOff }) => !leftOff)
      .map(({ name, title, isImages }) =>
        choice(title, isImages ? "slower: uses images" : "", { name, onchange }),
      );
    this.sheet = choice("Worksheet", "one step of backpropagation", { onchange });
    const oninput = () => edit({ homework: this.title.value || null }, { replace: true });
    this.title = el("input", { maxlength: limits.name, placeholder: UNTITLED, oninput });
    const reasons = lessons
      .filter(({ leftOff }) => leftOff)
      .map(({ title, leftOff }) => el("p", {}, `${title}: ${leftOff}.`));
    const summary = el("summary", {}, "Lessons that cannot be set");
    const choices = el(
      "div",
      { class: "gn-tasks" },
      el("label", { class: "gn-field" }, "Title", this.title),
      el("fieldset", {}, el("legend", {}, "Tasks"), ...this.all.map(({ element }) => element)),
      reasons.length ? el("details", { class: "gn-hint" }, summary, ...reasons) : "",
    );
    this.trial = el("a", { target: "_blank" }, "Try it as a student");
    this.host = el("div");
    const again = el(
      "button",
      { onclick: () => this.renew() },
      "Set the same tasks as a new homework",
    );
    const editions = el("p", { class: "gn-hint" }, EDITIONS);
    const footer = el("footer", {}, this.trial, again);
    this.ready = el("div", { class: "gn-tasks" }, this.host, editions, footer);
    this.status = el("p", { class: "gn-panel gn-assign-empty", role: "status" });
    this.root.replaceChildren(el("div", { class: "gn-assign" }, choices, this.ready, this.status));
    this.show();
  }

  get all() {
    return [...this.boxes, this.sheet];
  }

  /** What is ticked, as parameters. */
  get ticked() {
    const names = this.boxes.filter(({ input }) => input.checked).map(({ input }) => input.name);
    return { tasks: names.join() || null, worksheet: this.sheet.input.checked ? 1 : null };
  }

  /** Tasks that this tab has had before get their edition back, so a slip makes no new homework. */
  change() {
    const earlier = tab.read().editions[changed("", this.ticked)];
    edit({ ...this.ticked, edition: earlier ?? randomHex(8) });
  }

  /** After this, no change of tasks leads back to an earlier homework. */
  renew() {
    tab.write({ editions: {} });
    edit({ edition: randomHex(8) });
  }

  show() {
    const [title, tasks, worksheet, edition] = SET.map((name) => parameters().get(name) ?? "");
    if (this.title.value !== title) this.title.value = title;
    for (const { input } of this.boxes) input.checked = tasks.split(",").includes(input.name);
    this.sheet.input.checked = worksheet === "1";
    const ticked = changed("", this.ticked);
    if (ticked) tab.write({ editions: { ...tab.read().editions, [ticked]: edition } });
    this.vet();
    const homework = title.trim() || UNTITLED;
    const link = changed("", { homework, ...this.ticked, edition: edition || null });
    this.trial.href = pageUrl("Homework", link);
    this.handout ??= this.own(new Handout(this.host, { ...this.options, link, page: "Homework" }));
    this.handout.update({ link, page: "Homework" });
  }

  /** Show the link, or else the reason that there is none yet. */
  withhold(reason) {
    setText(this.status, reason);
    [this.status.hidden, this.ready.hidden] = [!reason, Boolean(reason)];
  }

  /** No link is given until each lesson that is ticked has been trained, and found to be fair. */
  async vet() {
    const link = changed("", this.ticked);
    if (link === this.vetted) return;
    this.vetted = link;
    this.channel.cancel();
    this.withhold(link ? CHECKING : HOW);
    if (!link) return;
    const answer = await this.channel.askUntilDone({ view: "homework-choices", link });
    if (answer) this.withhold(answer.header.problem ?? answer.header.faults.join(" "));
  }
}
