/** A teacher sets homework. The address holds the choices, and so does the link to hand out. */

import Handout from "../handout/handout.js";
import { SET } from "../homework/work.js";
import { changed, edit, onAddress, parameters } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { loadSheet } from "../lib/mount.js";
import { Channel } from "../lib/transport.js";

const UNTITLED = "Homework";

function choice(label, hint, attributes) {
  const input = el("input", { type: "checkbox", ...attributes });
  const element = el("label", {}, input, el("span", {}, label, " ", el("small", {}, hint)));
  return { input, element };
}

export default class Assign {
  /** @param {{advice?: string}} options for the handout */
  constructor(root, options) {
    Object.assign(this, { root, options, channel: new Channel() });
    for (const sheet of ["homework/tasks", "handout/handout"]) loadSheet(`../${sheet}.css`);
    root.append(el("progress", { "aria-label": "Loading" }));
    this.unfollow = onAddress(() => this.boxes && this.show());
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
        choice(title, isImages ? "images: slower" : "", { name, onchange }),
      );
    this.sheet = choice("Worksheet", "one step of learning, by hand", { onchange });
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
    this.ready = el("div", { class: "gn-tasks" }, this.host, el("p", {}, this.trial));
    this.empty = el(
      "p",
      { class: "gn-panel gn-assign-empty" },
      "Tick some tasks, and one link for the whole class appears here. Each student gets their " +
        "own data and numbers, and hands in a small file, which you mark on this page.",
    );
    this.root.replaceChildren(el("div", { class: "gn-assign" }, choices, this.ready, this.empty));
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

  change() {
    edit(this.ticked);
  }

  show() {
    const [title, tasks, worksheet] = SET.map((name) => parameters().get(name) ?? "");
    if (this.title.value !== title) this.title.value = title;
    for (const { input } of this.boxes) input.checked = tasks.split(",").includes(input.name);
    this.sheet.input.checked = worksheet === "1";
    this.empty.hidden = this.all.some(({ input }) => input.checked);
    this.ready.hidden = !this.empty.hidden;
    if (this.ready.hidden) return;
    const link = changed("", { homework: title.trim() || UNTITLED, ...this.ticked });
    this.trial.href = new URL(`Homework?${link}`, document.baseURI);
    this.handout ??= new Handout(this.host, { ...this.options, link, page: "Homework" });
    this.handout.update({ link, page: "Homework" });
  }

  destroy() {
    this.unfollow();
    this.channel.cancel();
    this.handout?.destroy();
  }
}
