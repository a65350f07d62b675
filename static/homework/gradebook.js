/** The marks of the hand-ins that the address names, as they are replayed. */

import { edit, link, onAddress, parameters } from "../lib/address.js";
import { el, showText } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { loadSheet } from "../lib/mount.js";
import { Channel } from "../lib/transport.js";
import { View } from "../lib/view.js";
import { download } from "../shell/downloads.js";

const HOW =
  "Each student's runs are trained again to check them. The files are only held in memory.";
const MOST_BYTES = 30_000_000; // as in nn_core/live/views/homework/marking.py, but checked before sending

function table(title, headings, rows) {
  const line = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  const body = el("tbody", {}, ...rows.map((row) => line("td", row)));
  const grid = el("table", {}, el("thead", {}, line("th", headings)), body);
  const scroller = el("div", { tabindex: 0, role: "group", "aria-label": title }, grid);
  return el("section", {}, el("h3", {}, title), scroller);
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
  /** @param {{picker?: boolean, given?: number}} options a `picker` is for a page with no uploader */
  constructor(root, { picker = false, given }) {
    super(root);
    this.given = given;
    this.giving = new Channel();
    loadSheet("homework/tasks.css");
    this.body = el("div", { class: "gn-tasks gn-gradebook" });
    this.refusal = el("p", { class: "gn-notes", role: "alert", hidden: "" });
    const input = el("input", { type: "file", multiple: "", onchange: () => this.give(input) });
    const words = "Drop the hand-ins here, or the zip that your course site exports";
    if (picker) root.append(el("label", { class: "gn-field gn-drop" }, words, input));
    root.append(this.refusal, this.body);
    this.stops.push(onAddress(() => this.follow()));
    this.stops.push(() => this.giving.cancel());
    this.follow();
  }

  /** Add an input's files to those given. With no input, forget them all. */
  async give(input) {
    const chosen = [...(input?.files ?? [])];
    if (input && !chosen.length) return;
    this.refusal.hidden = true;
    try {
      if (chosen.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
        throw new Error(`The files must total ${MOST_BYTES / 1e6} MB or less.`);
      }
      const files = await Promise.all(chosen.map(inBase64));
      const answer = await this.giving.ask({ view: "give-hand-ins", link: link(), files });
      if (answer?.header.problem) throw new Error(answer.header.problem);
      this.asked = null;
      if (answer) edit({ files: answer.header.files }, { replace: true });
      this.follow();
    } catch ({ message }) {
      showText(this.refusal, `Not added. ${message}`);
    }
    if (input) input.value = "";
  }

  /** The page has taken files, which may be the same ones again after a restart. */
  update({ given }) {
    if (given !== this.given) this.asked = null;
    this.given = given;
    this.follow();
  }

  async follow() {
    const files = parameters().get("files") ?? "";
    if (files === this.asked) return;
    this.asked = files;
    this.channel.cancel();
    if (!files) return this.body.replaceChildren(el("p", { class: "gn-hint" }, HOW));
    const bar = el("progress", { "aria-label": "Marking" });
    this.body.replaceChildren(el("p", {}, "Marking: training each student's runs again…"), bar);
    const hear = ({ header }) => bar.setAttribute("value", header.share ?? 1);
    const answer = await this.channel.askUntilDone({ view: "marks", link: link() }, hear);
    if (answer) this.show(answer.header);
  }

  show({ problem, title, rows, summaries, problems, notes }) {
    const forget = el("button", { onclick: () => this.give() }, "Forget these files");
    if (problem) return this.body.replaceChildren(el("header", {}, el("p", {}, problem), forget));
    const onclick = () => download("Gradebook", { view: "marks-file" });
    const save = el("button", { class: "gn-primary", onclick }, "Download the gradebook (CSV)");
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
      row.explanation,
    ]);
    const tables = [
      questions.length &&
        table("Questions", ["Question", "Right", "Common wrong answers"], questions),
      marks.length && table("Students", ["Student", "Score", "Explanation"], marks),
    ];
    this.body.replaceChildren(
      el("header", {}, heading, rows.length ? save : "", forget),
      ...notes.map((note) => el("p", { class: "gn-hint" }, note)),
      problems.length ? table("Files to look at", ["File", "Why"], problems) : "",
      el("div", { class: "gn-gradebook-tables" }, ...tables.filter(Boolean)),
    );
  }
}
