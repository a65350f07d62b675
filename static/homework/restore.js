/** Says that the browser may lose a student's work, and takes their hand-in to bring it back. */

import { embedding, go, link } from "../lib/address.js";
import { el, showText } from "../lib/dom.js";
import { asText } from "../lib/giving.js";
import { changeWork, isAbout, setWho, storageWarning, who, work } from "../lib/homework.js";
import { announce } from "../lib/notice.js";
import { onRemember } from "../lib/storage.js";
import { Part } from "../lib/view.js";

const MOST_BYTES = 200_000; // as in nn_core/homework/hand_in.py, but checked before sending
const WHY =
  "Only this browser keeps your work, and it may not last: Safari clears it after seven days " +
  "away, and a frame in a course site may keep nothing. Download your hand-in whenever you stop. " +
  "It holds your answers and any code that you have checked, but not a project's report.";

const pageOnScreen = () => location.pathname;

/** The file's work replaces what is here, unless the file has none there or the code here passed. */
function merged(here, given) {
  const taken = (part, kept = {}) =>
    Object.fromEntries(Object.entries(part).filter(([key, value]) => value && !kept[key]?.passed));
  const parts = Object.entries(taken(given)).map(([name, part]) => [
    name,
    typeof part === "string" ? part : { ...here[name], ...taken(part, here[name]) },
  ]);
  return { ...here, ...Object.fromEntries(parts) };
}

/** How many of the things that the student typed are no longer the same. */
function countReplaced(before, after) {
  const typed = ({ explanation, numbers, written, answers }) => [
    { explanation },
    numbers,
    written,
    answers,
  ];
  const differing = (part, at) =>
    Object.entries(part).filter(
      ([key, text]) => text.trim() && text.trim() !== typed(after)[at][key].trim(),
    );
  return typed(before).flatMap(differing).length;
}

export class Restore extends Part {
  /** @param {() => void} onChange called when the work has been replaced */
  constructor(onChange) {
    super();
    this.onChange = onChange;
    const onchange = () => this.take(input.files[0]).finally(() => (input.value = ""));
    const input = el("input", { type: "file", accept: ".json,application/json", onchange });
    const words = "To restore your work, drop your hand-in on this page, or choose it";
    this.warning = el("p", { class: "gn-notes", role: "alert" });
    this.refusal = el("p", { class: "gn-notes", role: "alert", hidden: "" });
    const field = el("label", { class: "gn-field" }, words, input);
    const parts = [el("p", { class: "gn-hint" }, WHY), field, this.refusal];
    this.element = el("section", { class: "gn-restore" }, ...parts);
    const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
    this.listen(document, "dragover", (event) => hasFiles(event) && event.preventDefault());
    this.listen(document, "drop", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      this.take(event.dataTransfer.files[0]);
    });
    const warn = () => showText(this.warning, storageWarning());
    this.stops.push(onRemember(warn));
    warn();
  }

  refuse(problem) {
    showText(this.refusal, `Nothing was restored. ${problem}`);
    if (this.element.isConnected) this.refusal.scrollIntoView({ block: "nearest" });
    else announce(this.refusal.textContent, null, pageOnScreen);
  }

  async take(file) {
    if (!file) return;
    this.refusal.hidden = true;
    if (file.size > MOST_BYTES) return this.refuse(`A hand-in is under ${MOST_BYTES / 1000} kB.`);
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return this.refuse(`${file.name} could not be read.`);
    const content = btoa(asText(new Uint8Array(bytes)));
    const answer = await this.channel.ask({ view: "restore", file: content });
    if (!answer) return;
    const { problem, link: homework, student, name, saved, work: given } = answer.header;
    if (problem) return this.refuse(problem);
    const set = new URLSearchParams(homework);
    const person = who(set);
    setWho({ student, name }, set);
    const before = work(set);
    const [after, from] = [merged(before, given), isAbout(set) ? null : link()];
    changeWork(after, set);
    if (from !== null) go(String(new URLSearchParams([...set, ...embedding()])));
    this.onChange();
    const undo = () => {
      setWho({ student, name }, set);
      changeWork(before, set);
      setWho(person, set);
      if (from !== null) go(from);
      this.onChange();
      announce("The work is as it was before you restored it.", null, pageOnScreen);
    };
    const lost = countReplaced(before, after);
    const loss = lost
      ? ` It replaced ${lost} answer${lost === 1 ? "" : "s"} that you had here.`
      : "";
    announce(`Restored the work of ${name || student}, from ${saved}.${loss}`, undo, pageOnScreen);
  }
}
