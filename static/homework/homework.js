/** A student's homework: who they are, how each task stands, and the file to hand in. */

import { cardPicture } from "../charts/lesson-card.js";
import { changed, link, onAddress, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import {
  addressOf,
  asRequest,
  changeWork,
  note,
  noteDoing,
  SET,
  setWho,
  who,
  work,
} from "../lib/homework.js";
import { loadSheet } from "../lib/mount.js";
import { onRemember } from "../lib/storage.js";
import { View } from "../lib/view.js";
import { download } from "../shell/downloads.js";
import { Worksheet } from "./worksheet.js";

class Card {
  constructor(title, picture) {
    this.link = el("a", { "data-page": "" }, title);
    this.state = el("span", { class: "gn-task-state" }, "Preparing your own version…");
    this.detail = el("span", { class: "gn-hint" });
    const content = [picture, el("h3", {}, this.link), this.detail, this.state];
    this.element = el("li", { class: "gn-panel gn-task" }, ...content);
  }

  show(href, state, detail, isDone) {
    if (href) this.link.href = href;
    setText(this.state, state);
    setText(this.detail, detail ?? "");
    this.state.dataset.done = isDone;
  }

  showLesson({ name, deal, seed, met, run, figures, problem, leftOut }) {
    if (problem || leftOut) return this.show(null, "Tell your teacher", problem ?? leftOut, false);
    if (!deal) return;
    note("deals", name, deal);
    note("seeds", name, String(seed));
    if (met) note("met", name, run); // the student may have left before its playback ended
    const left = work().links[name];
    const dropped = Object.fromEntries(SET.map((each) => [each, null]));
    const more = changed(left ?? "", { ...dropped, lesson: name, deal: seed });
    const state = met ? "✓ Challenge met" : left ? "Not met yet. Continue →" : "Start →";
    this.show(addressOf("Lessons", more), state, figures, met);
  }
}

export default class Homework extends View {
  constructor(root) {
    super(root);
    Object.assign(this, { page: location.pathname, parts: [] });
    loadSheet("homework/tasks.css");
    const follow = () => this.follow();
    this.stops.push(onAddress(follow), onRemember(follow), () => this.clear());
    this.follow();
  }

  async follow() {
    if (location.pathname !== this.page) return; // the view is about to go
    const here = parameters();
    const isSheet = who() && here.get("worksheet") === "1" && here.has("stage");
    const screen = JSON.stringify([SET.map((name) => here.get(name)), who(), isSheet]);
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
    if (problem) return this.root.replaceChildren(el("p", { role: "alert" }, problem));
    if (!who()) return this.askWho(answer.header);
    this.lay(answer.header);
    noteDoing();
    do {
      answer = await this.channel.ask({ view: "homework", ...asRequest() });
      if (answer) this.show(answer.header);
    } while (answer?.header.isWorking);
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
      { class: "gn-tasks gn-who", onsubmit },
      el("h2", {}, title),
      el("p", {}, "Your data and numbers are made from your ID, so check it before you start."),
      field("student", "Student ID", { pattern: ".*\\S.*", autocapitalize: "off" }),
      field("name", "Name", { autocomplete: "name" }),
      el("button", { class: "gn-primary" }, "Start"),
      el(
        "p",
        { class: "gn-hint" },
        "Your work is kept in this browser only, until you hand it in.",
      ),
    );
    this.root.replaceChildren(form);
  }

  lay({ title, lessons, limits }) {
    this.parts = lessons.map(cardPicture);
    this.cards = lessons.map((lesson, at) => new Card(lesson.title, this.parts[at].element));
    const sign = el("div", { class: "gn-lesson-picture gn-sign", "aria-hidden": "true" });
    sign.append(el("span", {}, "∂L/∂w"));
    this.sheet = parameters().get("worksheet") === "1" && new Card("Worksheet", sign);
    const cards = [...this.cards, this.sheet].filter(Boolean).map((card) => card.element);
    const oninput = () => {
      changeWork({ explanation: words.value });
      words.setCustomValidity("");
    };
    const words = el("textarea", { rows: 3, maxlength: limits.text, oninput }, work().explanation);
    const onclick = () => {
      words.setCustomValidity(words.value.trim() ? "" : "Write your sentence first.");
      if (!words.reportValidity()) return;
      download("Hand-in", { view: "hand-in", ...asRequest() });
    };
    this.status = el("p", { class: "gn-hint", role: "status" });
    const other = el("button", { class: "gn-quiet", onclick: () => this.become(null) }, "Change");
    const person = el("p", {}, `${who().name}, ID ${who().student} `, other);
    const ask = "In a sentence: what did you change or find, and why does it work?";
    const save = el("button", { class: "gn-primary", onclick }, "Download my hand-in");
    const content = [
      el("header", {}, el("h2", {}, title), person),
      el("ol", {}, ...cards),
      el("label", { class: "gn-field" }, ask, words),
      el("footer", {}, save, this.status),
    ];
    this.root.replaceChildren(el("div", { class: "gn-tasks" }, ...content));
  }

  show({ problem, lessons, worksheet }) {
    if (problem) return setText(this.status, problem);
    for (const [at, lesson] of lessons.entries()) this.cards[at].showLesson(lesson);
    const done = lessons.filter(({ leftOut }) => !leftOut).map(({ met }) => met);
    if (worksheet) {
      const { right, of } = worksheet;
      const isBegun = Object.values(work().answers).some(Boolean);
      const state = right === of ? "✓ All correct" : isBegun ? "Continue →" : "Start →";
      const detail = `One step of backpropagation, by hand: ${right} of ${of} numbers correct`;
      this.sheet.show(addressOf("Homework", "stage=1"), state, detail, right === of);
      done.push(right === of);
    }
    const how = "Upload the file, unchanged, to your course site. This page does not send it.";
    setText(this.status, `${done.filter(Boolean).length} of ${done.length} done. ${how}`);
  }

  clear() {
    this.channel.cancel();
    for (const part of this.parts.splice(0)) part.stop();
  }
}
