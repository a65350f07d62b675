/** The marks of the hand-ins that the address names, as they are replayed. */

import { edit, link, onAddress, parameters } from "../lib/address.js";
import { el, showText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { loadSheet } from "../lib/mount.js";
import { Channel } from "../lib/transport.js";
import { View } from "../lib/view.js";
import { download } from "../shell/downloads.js";
import { Roster } from "./roster.js";

const HOW =
  "Each student's runs are trained again to check them. The files are only held in memory.";
const NUMBER = ["right", "given", "wanted"]; // the columns of a number question
const MOST_BYTES = 30_000_000; // as in nn_core/live/views/homework/marking.py, but checked before sending
const MOST_ROSTER_BYTES = 2_000_000; // as in nn_core/homework/roster_file.py

function table(title, headings, rows) {
  const line = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  const body = el("tbody", {}, ...rows.map((row) => line("td", row)));
  const grid = el("table", {}, el("thead", {}, line("th", headings)), body);
  const scroller = el("div", { tabindex: 0, role: "group", "aria-label": title }, grid);
  return el("section", {}, el("h3", {}, title), scroller);
}

/** What a student wrote and coded, and how each task went, from their row of the CSV. */
function workOf(row) {
  const cells = (ending) =>
    Object.entries(row)
      .filter(([column, cell]) => column.endsWith(`: ${ending}`) && cell !== "")
      .map(([column, cell]) => [column.slice(0, -`: ${ending}`.length), cell]);
  const mark = (isRight) => (isRight ? "✓" : "✗");
  const results = [
    ...cells("met").map(([task, met]) => {
      const [right, given, wanted] = NUMBER.map((name) => row[`${task}: number ${name}`] ?? "");
      const figures = wanted && ` (gave ${given || "none"}; the run gives ${wanted})`;
      const number = right === "" ? "" : `, number ${mark(right)}${figures}`;
      return el("li", {}, `${task}: challenge ${mark(met)}${number}`);
    }),
    ...cells("passed").map(([task, passed]) => {
      const [code, fault] = [row[`${task}: code`], row[`${task}: fault`]];
      const line = `${task} ${mark(passed)} ${fault}`;
      const shown = el("details", {}, el("summary", {}, line), el("pre", { tabindex: 0 }, code));
      return el("li", {}, code ? shown : line);
    }),
  ];
  const answer = ([task, text]) => el("p", {}, el("b", {}, `${task}: `), text);
  const words = [...cells("written answer").map(answer), el("p", {}, row.explanation)];
  return el("div", { class: "gn-work" }, el("ul", {}, ...results), ...words);
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve([file.name, reader.result.split(",")[1] ?? ""]);
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

export default class Gradebook extends View {
  /**
   * @param {{picker?: boolean, given?: number[]}} options a `picker` is for a page with no uploader.
   * `given` counts the times that the uploaders have taken hand-ins, and a roster.
   */
  constructor(root, { picker = false, given = [] }) {
    super(root);
    this.given = given;
    [this.giving, this.givingRoster] = [new Channel(), new Channel()];
    loadSheet("homework/tasks.css");
    this.body = el("div", { class: "gn-tasks gn-gradebook" });
    this.refusal = el("p", { class: "gn-notes", role: "alert", hidden: "" });
    this.save = el("button", { onclick: () => download("Gradebook", { view: "marks-file" }) });
    const forgetRoster = () => this.give(null, true);
    this.roster = this.own(new Roster(forgetRoster, (hasRoster) => this.labelSave(hasRoster)));
    const box = (words, forRoster) => {
      const onchange = () => this.give(input, forRoster);
      const input = el("input", { type: "file", multiple: !forRoster && "", onchange });
      return el("label", { class: "gn-field gn-drop" }, words, input);
    };
    const boxes = [
      box("Drop the hand-ins here, or the zip that your course site exports", false),
      box("Optional: your course site's gradebook, to add the marks to", true),
    ];
    if (picker) root.append(el("div", { class: "gn-drops" }, ...boxes));
    root.append(this.refusal, this.body);
    this.stops.push(onAddress(() => this.follow()));
    this.stops.push(
      () => this.giving.cancel(),
      () => this.givingRoster.cancel(),
    );
    this.labelSave(false);
    this.follow();
  }

  /** Add an input's files to those given, or make one the roster. With no input, forget them. */
  async give(input, forRoster = false) {
    const chosen = [...(input?.files ?? [])];
    if (input && !chosen.length) return;
    this.refusal.hidden = true;
    try {
      const total = chosen.reduce((sum, { size }) => sum + size, 0);
      if (forRoster && total > MOST_ROSTER_BYTES) {
        throw new Error(`The gradebook must be ${MOST_ROSTER_BYTES / 1e6} MB or less.`);
      }
      if (total > MOST_BYTES)
        throw new Error(`The files must total ${MOST_BYTES / 1e6} MB or less.`);
      const giving = forRoster ? this.givingRoster : this.giving;
      const files = await Promise.all(chosen.map(inBase64));
      const answer = await giving.ask({ view: "give-hand-ins", link: link(), files, forRoster });
      if (answer?.header.problem) throw new Error(answer.header.problem);
      if (forRoster) this.roster.ask();
      else {
        this.asked = null;
        if (answer) edit({ files: answer.header.files }, { replace: true });
        this.follow();
      }
    } catch ({ message }) {
      showText(this.refusal, `Not added. ${message}`);
    }
    if (input) input.value = "";
  }

  /** The page has taken files, which may be the same ones again after a restart. */
  update({ given = [] }) {
    if (given[0] !== this.given[0]) this.asked = null;
    else if (given[1] !== this.given[1]) this.roster.ask();
    this.given = given;
    this.follow();
  }

  /** Beside a roster, our own CSV must not be mistaken for the file to import. */
  labelSave(hasRoster) {
    this.save.textContent = `Download the ${hasRoster ? "detailed marks" : "gradebook"} (CSV)`;
    this.save.classList.toggle("gn-primary", !hasRoster);
  }

  async follow() {
    const files = parameters().get("files") ?? "";
    if (files === this.asked) return;
    this.asked = files;
    this.channel.cancel();
    this.roster.clear();
    if (!files) {
      this.body.replaceChildren(el("p", { class: "gn-hint" }, HOW), this.roster.element);
      return this.roster.ask();
    }
    const bar = el("progress", { "aria-label": "Marking" });
    this.body.replaceChildren(el("p", {}, "Marking: training each student's runs again…"), bar);
    const hear = ({ header }) => bar.setAttribute("value", header.share ?? 1);
    const answer = await this.channel.askUntilDone({ view: "marks", link: link() }, hear);
    if (!answer) return;
    this.show(answer.header);
    this.roster.ask();
  }

  show({ problem, title, rows, summaries, problems, notes }) {
    const forget = el("button", { onclick: () => this.give() }, "Forget these files");
    if (problem) {
      const header = el("header", {}, el("p", {}, problem), forget);
      return this.body.replaceChildren(header, this.roster.element);
    }
    const students = `${count(rows.length)} student${rows.length === 1 ? "" : "s"}`;
    const heading = el("h2", {}, rows.length ? `${title}: ${students}` : "No hand-in to mark");
    const questions = summaries.map(([question, right, of, wrong]) => [
      question,
      `${count(right)} of ${count(of)}`,
      el("ul", {}, ...wrong.map(([answer, many]) => el("li", {}, `${count(many)} × ${answer}`))),
    ]);
    const marks = rows.map((row) => [
      el("div", {}, row.name, el("div", { class: "gn-hint" }, row.student)),
      row.score === "" ? "not marked" : `${row.score} of ${row["out of"]}`,
      workOf(row),
    ]);
    const tables = [
      questions.length &&
        table("Questions", ["Question", "Right", "Common wrong answers"], questions),
      marks.length && table("Students", ["Student", "Score", "Work"], marks),
    ];
    this.body.replaceChildren(
      el("header", {}, heading, rows.length ? this.save : "", forget),
      this.roster.element,
      ...notes.map((note) => el("p", { class: "gn-hint" }, note)),
      problems.length ? table("Files to look at", ["File", "Why"], problems) : "",
      el("div", { class: "gn-gradebook-tables" }, ...tables.filter(Boolean)),
    );
  }
}
