/** A student's homework: who they are, how each task stands, and the file to hand in. */

import { cardPicture } from "../charts/lesson-card.js";
import { link, onAddress, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { asRequest, changeWork, note, noteDoing, SET, setWho, who, work } from "../lib/homework.js";
import { loadSheet } from "../lib/mount.js";
import { onRemember } from "../lib/storage.js";
import { View } from "../lib/view.js";
import { download } from "../shell/downloads.js";
import { Card, sign } from "./cards.js";
import { Restore } from "./restore.js";
import { Worksheet } from "./worksheet.js";

const SENTENCE = "In a sentence: what did you change or find, and why does it work?";
const HOW = "Upload the file, unchanged, to your course site. This page does not send it.";

export default class Homework extends View {
  constructor(root) {
    super(root);
    Object.assign(this, { page: location.pathname, parts: [], fields: [] });
    loadSheet("homework/tasks.css");
    const follow = () => this.follow();
    const renew = () => {
      this.screen = null;
      follow();
    };
    this.restore = this.own(new Restore(renew));
    this.stops.push(onAddress(follow), onRemember(follow), () => this.clear());
    this.stops.push(onRemember(() => this.fields.length && this.showWritten()));
    this.follow();
  }

  async follow() {
    if (location.pathname !== this.page) return; // the view is about to go
    const here = parameters();
    const isSheet = who() && here.get("worksheet") === "1" && here.has("stage");
    const screen = JSON.stringify([SET.map((name) => here.getAll(name)), who(), isSheet]);
    if (screen === this.screen) return;
    this.screen = screen;
    this.clear();
    if (isSheet) {
      this.parts = [new Worksheet()];
      return this.root.replaceChildren(this.parts[0].element);
    }
    this.root.replaceChildren(el("progress", { "aria-label": "Loading" }));
    let answer = await this.channel.ask({ view: "homework", link: link() });
    if (!answer) return;
    const { problem } = answer.header;
    if (problem) return this.layNarrow(el("p", { role: "alert" }, problem));
    if (!who()) return this.askWho(answer.header);
    this.lay(answer.header);
    noteDoing();
    do {
      answer = await this.channel.ask({ view: "homework", ...asRequest() });
      if (answer) this.show(answer.header);
    } while (answer?.header.isWorking);
  }

  layNarrow(content) {
    const { warning, element } = this.restore;
    this.root.replaceChildren(el("div", { class: "gn-tasks gn-who" }, warning, content, element));
  }

  become(person) {
    this.before = who();
    setWho(person);
  }

  askWho({ title, limits }) {
    const field = (name, label, more) => {
      const value = this.before?.[name];
      const input = el("input", { name, value, required: "", maxlength: limits.name, ...more });
      return el("label", { class: "gn-field" }, label, input);
    };
    const onsubmit = (event) => {
      event.preventDefault();
      this.become(Object.fromEntries(new FormData(event.target)));
    };
    const form = el(
      "form",
      { class: "gn-tasks", onsubmit },
      el("h2", {}, title),
      el("p", {}, "Your data and numbers are made from your ID, so check it before you start."),
      field("student", "Student ID", { pattern: ".*\\S.*", autocapitalize: "off" }),
      field("name", "Name", { autocomplete: "name" }),
      el("button", { class: "gn-primary" }, "Start"),
    );
    this.layNarrow(form);
  }

  lay({ title, lessons, exercises, tasks, limits }) {
    this.parts = lessons.map(cardPicture);
    const faces = [
      ...lessons.map((lesson, at) => [lesson.title, this.parts[at].element, lesson.name]),
      ...exercises.map((exercise) => [exercise.title, sign("def …")]),
    ];
    const others = { worksheet: ["Worksheet", sign("∂L/∂w")], project: ["Project", sign("x → y")] };
    this.cards = tasks.map((task, at) => new Card(task, ...(faces[at] ?? others[task.name])));
    const field = (label, read, keep) => {
      const oninput = () => keep(box.value);
      const box = el("textarea", { rows: 3, maxlength: limits.text, oninput });
      return { box, read, element: el("label", { class: "gn-field" }, label, box) };
    };
    const asking = ({ title, task: { name, question } }) => {
      const read = () => work().written[name] ?? "";
      return question ? field(`${title}: ${question}`, read, (t) => note("written", name, t)) : [];
    };
    const explain = (explanation) => changeWork({ explanation });
    this.fields = [
      ...this.cards.flatMap(asking),
      field(SENTENCE, () => work().explanation, explain),
    ];
    const onclick = () => download("Hand-in", { view: "hand-in", ...asRequest() });
    this.status = el("p", { class: "gn-hint", role: "status" });
    const other = el("button", { class: "gn-quiet", onclick: () => this.become(null) }, "Change");
    const person = el("p", {}, `${who().name}, ID ${who().student} `, other);
    const save = el("button", { class: "gn-primary", onclick }, "Download my hand-in");
    const content = [
      el("header", {}, el("h2", {}, title), person),
      this.restore.warning,
      el("ol", {}, ...this.cards.map((card) => card.element)),
      ...this.fields.map(({ element }) => element),
      el("footer", {}, save, this.status),
      this.restore.element,
    ];
    this.root.replaceChildren(el("div", { class: "gn-tasks" }, ...content));
    this.showWritten();
  }

  /** The boxes follow what is kept, which another tab may change. */
  showWritten() {
    for (const { box, read } of this.fields) if (box.value !== read()) box.value = read();
    this.showStatus();
  }

  show({ problem, lessons, exercises, worksheet, hasNumbers }) {
    this.problem = problem;
    if (problem) return this.showStatus();
    const cards = this.cards.values();
    const next = () => cards.next().value;
    for (const lesson of lessons) next().showLesson(lesson, hasNumbers);
    for (const exercise of exercises) next().showExercise(exercise);
    if (worksheet) next().showWorksheet(worksheet);
    next()?.showProject();
    this.showStatus();
  }

  showStatus() {
    const done = this.cards.map(({ isDone }) => isDone).filter((isDone) => isDone !== null);
    const blank = this.fields.filter(({ read }) => !read().trim()).length;
    const sentences = [
      done.length && `${done.filter(Boolean).length} of ${done.length} done.`,
      blank && `${blank} written answer${blank === 1 ? " is" : "s are"} still empty.`,
    ];
    setText(this.status, this.problem ?? [...sentences, HOW].filter(Boolean).join(" "));
  }

  clear() {
    this.channel.cancel();
    Object.assign(this, { fields: [], problem: null });
    for (const part of this.parts.splice(0)) part.stop();
  }
}
