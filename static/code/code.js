/** The Code page: an exercise and its editor, beside the network that trains with the code. */

import { changed, isVenue, link, onAddress, pageOf, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { prose } from "../lib/lessons.js";
import { loadSheet } from "../lib/mount.js";
import { announce } from "../lib/notice.js";
import { onRemember, tab } from "../lib/storage.js";
import { View } from "../lib/view.js";
import { Banner } from "../shell/homework-banner.js";
import { Network } from "./network.js";
import { opening, Steps, visit } from "./steps.js";
import { FREE, hasPassed } from "./work.js";
import { Workbench } from "./workbench.js";

export default class Code extends View {
  constructor(root) {
    super(root);
    root.classList.add("gn-code-page");
    root.append(el("progress", { "aria-label": "Loading the exercises" }));
    this.load();
  }

  async load() {
    await loadSheet("code/editor.css");
    const { header } = (await this.channel.ask({ view: "exercises", link: "" })) ?? {};
    if (!header || !this.root.isConnected) return;
    if (header.problem)
      return this.root.replaceChildren(el("p", { role: "alert" }, header.problem));
    const { exercises, free, alone, notes } = header;
    this.exercises = [...exercises, { ...free, name: FREE, starter: free.examples[0].code }];
    this.alone = alone;
    this.steps = new Steps();
    this.bench = this.own(new Workbench(this.exercises, alone, () => this.show()));
    this.network = this.own(new Network(this.bench.runner));
    [this.title, this.words] = [el("h2"), el("div", { class: "gn-code-words", tabindex: 0 })];
    const parts = [this.title, this.words, ...this.bench.elements];
    const left = notes.map((note) => el("p", {}, note));
    this.root.replaceChildren(
      el(
        "header",
        {},
        left.length ? el("div", { class: "gn-notes" }, ...left) : "",
        this.own(new Banner()).element,
        this.steps.element,
      ),
      el("div", { class: "gn-stack gn-code-work" }, ...parts),
      this.network.element,
    );
    this.stops.push(onAddress(() => this.follow()));
    this.stops.push(onRemember(() => pageOf() === "Code" && this.bench.update()));
    this.follow();
    this.bench.runner.start();
  }

  /** Turn to the exercise that the address names, or else to the last on screen, or the first not yet passed. */
  follow() {
    if (pageOf() !== "Code") return this.bench.runner.release(); // the view is about to go
    const [here, { exercises }] = [parameters(), this];
    const asked = here.get("exercise");
    const named = exercises.find(({ name }) => name === asked);
    const hasRun = [...here.keys()].some((name) => name !== "exercise" && !isVenue(name));
    if (!named || !hasRun) {
      const first = exercises.find(({ name }) => !hasPassed(name)) ?? exercises.at(-1);
      visit((!asked && tab.read().exercise) || opening(named ?? first), { replace: true });
      if (asked && !named) announce(`There is no exercise called “${asked.slice(0, 40)}”.`);
      return;
    }
    const venue = [...here.keys()].filter(isVenue).map((name) => [name, null]);
    tab.write({ exercise: changed(link(), Object.fromEntries(venue)) });
    if (named === this.exercise) this.show();
    else this.open(named);
  }

  open(exercise) {
    this.exercise = exercise;
    const number = exercise.name === FREE ? "" : `${this.exercises.indexOf(exercise) + 1}. `;
    setText(this.title, number + exercise.title);
    this.words.replaceChildren(prose("div", exercise.text));
    this.words.scrollTop = 0;
    this.bench.open(exercise);
    this.network.mount();
    this.title.scrollIntoView({ block: "nearest" });
  }

  show() {
    const { exercise, alone } = this;
    if (pageOf() !== "Code") return;
    this.steps.show(this.exercises, exercise);
    const earned = alone.every(hasPassed) ? exercise.choices : [];
    this.network.show(exercise, exercise.datasets ?? earned);
  }

  retheme() {
    if (this.exercise) this.network.mount();
  }
}
