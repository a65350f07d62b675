/** The editor with its buttons and results. It decides which of the student's code trains. */

import { edit } from "../lib/address.js";
import { button, el, setText, showText } from "../lib/dom.js";
import { setExercise } from "../lib/homework.js";
import { announce } from "../lib/notice.js";
import { isUnsaved, tab } from "../lib/storage.js";
import { Part } from "../lib/view.js";
import { save } from "../shell/downloads.js";
import { loadCodeMirror } from "./codemirror.js";
import { Editor } from "./editor.js";
import { fallback, notebookButton } from "./fallback.js";
import { line, Results } from "./results.js";
import { Runner } from "./runner.js";
import { anchorTo, visit } from "./steps.js";
import { asFile, clashes, FREE, hasPassed, keep, kept, passedSources } from "./work.js";

const COMMAND = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
const KEYS = `${COMMAND}+Enter checks. Tab indents; to leave the editor, press Escape and then Tab.`;
const UNSAVED = "▲ This browser is not saving your code. Download it before you leave.";
const AT_FIRST = "The results of the checks appear here, with any errors and whatever you print.";
const STUCK = "It may be in an endless loop. Stop ends it, and keeps what you have written.";

const ANY_FUNCTION = "The loop may be in any function that the network uses, even an earlier one. ";

export class Workbench extends Part {
  #trial = null; // `source` failed its checks, but trains in place of the one that `passed`
  #checking = null; // the check whose answer is awaited

  /**
   * @param exercises as the view `exercises` lists them, and last the free page
   * @param {string[]} alone the exercises after which a network needs no built-in function
   * @param {() => void} onChange called when the code that trains may have changed
   */
  constructor(exercises, alone, onChange) {
    super();
    Object.assign(this, { exercises, alone, onChange });
    this.results = new Results((...place) => this.nameLine(...place));
    this.runner = this.own(
      new Runner({
        onChange: () => this.update(),
        onPrint: (printed) => this.results.print(printed),
        onError: (error) => this.showError("Training stopped.", error),
      }),
    );
    this.editor = new Editor({
      onType: (text) => keep(this.exercise.name, { text }),
      onCheck: () => this.check(),
    });
    this.checker = button("Check", () => this.check(), { class: "gn-primary" });
    this.stopper = button("Stop", () => this.halt(), { class: "gn-stop" });
    this.hinter = button("Hint", () => this.hint());
    this.resetter = button("Start again", () => this.replace(this.exercise.starter));
    this.restorer = button("Bring back my code", () => this.bringBack());
    this.examples = el("select", { "aria-label": "Examples", onchange: () => this.openExample() });
    this.examples.append(el("option", { value: "", disabled: "" }, "Examples"));
    for (const { name, title } of exercises.at(-1).examples)
      this.examples.add(new Option(title, name));
    const files = [button("Download .py", () => this.download()), notebookButton("Notebook")];
    const tools = [this.checker, this.stopper, this.hinter, this.resetter, this.examples];
    tools.push(this.restorer);
    const row = el("div", { class: "gn-row gn-code-tools" }, ...tools, el("span", {}, ...files));
    this.keys = el("p", { class: "gn-hint gn-code-keys" });
    this.alert = el("div", { class: "gn-code-alert", role: "alert" });
    const outcome = el(
      "div",
      { class: "gn-stack gn-code-outcome" },
      this.alert,
      this.results.element,
    );
    this.about = el("p", { class: "gn-hint" });
    this.elements = [this.about, this.editor.element, this.keys, row, outcome];
  }

  /** Turn to an exercise. */
  open(exercise) {
    this.exercise = exercise;
    this.#trial = this.#checking = null;
    const { name, hints = [] } = exercise;
    this.examples.hidden = name !== FREE;
    this.resetter.hidden = name === FREE;
    Object.assign(this.hinter, { hidden: !hints.length, disabled: false });
    setText(this.checker, name === FREE ? "Check and train" : "Check");
    showText(this.about, "");
    this.results.clear();
    const isPassed = name !== FREE && hasPassed(name);
    if (isPassed) this.results.say([line("good", "You have passed this exercise.", this.onward())]);
    else this.results.say([el("p", { class: "gn-hint" }, AT_FIRST)]);
    this.update();
  }

  /** Bring everything into line with Python's state and with what is kept, which any tab may change. */
  update() {
    const { exercise, runner, editor } = this;
    if (!exercise) return;
    const { site, failure } = runner.python;
    if (site?.editor && !failure) loadCodeMirror(site).then((loaded) => editor.upgrade(loaded));
    editor.show(exercise.name, kept(exercise.name).text ?? this.handedIn()[0] ?? exercise.starter);
    const example = exercise.examples?.find(({ code }) => code === editor.text);
    this.examples.value = example?.name ?? "";
    if (example) showText(this.about, `${example.title}. ${example.about}`); // until the next
    this.restorer.hidden = !this.earlier().length;
    setText(this.keys, isUnsaved() ? UNSAVED : KEYS);
    this.keys.dataset.unsaved = isUnsaved();
    this.checker.disabled = Boolean(failure);
    const canStop = Boolean(this.#checking) || runner.isStuck;
    if (!canStop && document.activeElement === this.stopper) this.checker.focus();
    this.stopper.disabled = !canStop;

    if (failure && runner.code) tab.write({ isHalted: true }); // the code may have crashed Python
    if (this.#trial && this.#trial.passed !== kept(exercise.name).passed) {
      this.#trial = null; // another tab has passed since
      this.results.say([]);
    }
    const sources = this.sources();
    const { isHalted } = tab.read();
    const hasCode = runner.isUsable && Object.keys(sources).length > 0;
    runner.train(hasCode && !isHalted ? { current: exercise.name, sources } : null);
    const trained = runner.code?.sources[exercise.name] ?? editor.text;
    this.showAlert([
      failure && "failed",
      runner.isStuck && "stuck",
      isHalted && hasCode && "halted",
      trained !== editor.text && !this.#checking && "edited",
    ]);
    this.onChange();
  }

  /** The sources to train with, by name. */
  sources() {
    const { name } = this.exercise;
    const names = name === FREE ? [FREE] : this.exercises.slice(0, -1).map((each) => each.name);
    return { ...passedSources(names), ...(this.#trial && { [name]: this.#trial.source }) };
  }

  showAlert(states) {
    const state = states.find(Boolean) ?? "";
    if (state === this.alert.dataset.state) return;
    this.alert.dataset.state = state;
    const resume = button("Train with it again", () => this.restart());
    const lines = {
      failed: () => fallback(this.runner.python),
      stuck: () => [line("warns", "Your code is taking a long time.", STUCK)],
      halted: () => [line("warns", "Your code was stopped during training.", ANY_FUNCTION, resume)],
      edited: () => [
        el("p", {}, "The network on screen still uses an earlier version of this code."),
      ],
    };
    this.alert.replaceChildren(...(lines[state]?.() ?? []));
  }

  /** Play from the start, with the code as it now stands. */
  restart() {
    tab.write({ isHalted: false });
    this.update();
    edit({ at: null }, { replace: true });
  }

  async check() {
    const [{ name }, source, { runner, results }] = [this.exercise, this.editor.text, this];
    if (this.checker.disabled || this.#checking?.source === source) return;
    if (runner.isChecking || runner.isStuck) this.halt(); // or this would wait behind a loop
    const asked = { source };
    this.#checking = asked;
    results.prints.replaceChildren();
    results.say([line("", runner.isUsable ? "Checking…" : "Waiting for Python to start…")]);
    this.editor.mark(null);
    this.update();
    const homework = setExercise(name);
    const answer = await runner.check(name, source, homework?.seed);
    if (this.#checking !== asked) return;
    homework?.keepCheck(source, answer);
    this.#checking = this.#trial = null;
    const isTaken = name === FREE ? answer.canTrain : answer.passed;
    if (isTaken) keep(name, { passed: source });
    if (isTaken) this.restart();
    else this.update();
    this.showAnswer(answer, source);
    this.checker.scrollIntoView({ block: isTaken ? "start" : "nearest" });
    results.element.scrollIntoView({ block: "nearest" });
  }

  showAnswer({ passed, canTrain, checks = [], error, problem, isStopped }, source) {
    const { exercise, results } = this;
    const say = (...parts) => results.say([line(...parts)], checks);
    const anyway = button("Train with it anyway", () => {
      this.#trial = { source, passed: kept(exercise.name).passed };
      say("warns", "Training with it anyway.", "Watch what the mistake does to the network.");
      results.element.focus({ preventScroll: true });
      this.restart();
      this.checker.scrollIntoView({ block: "start" }); // on a phone, the network is below it
    });
    if (isStopped) results.say([]);
    else if (problem) say("wrong", "Not checked.", problem);
    else if (error) this.showError("Error.", { ...error, exercise: exercise.name });
    else if (passed) say("good", "Passed.", this.onward());
    else if (exercise.name !== FREE) say("", "Not yet.", canTrain ? anyway : "");
    else if (canTrain)
      say(
        "warns",
        "A check failed.",
        "Any part that runs still trains, so you can see the effect.",
      );
    else say("", "Not yet.");
  }

  showError(title, error) {
    if (this.#checking) return;
    this.results.say([this.results.error(title, error)]);
    if (error.exercise === this.exercise.name) this.editor.mark(error.line);
  }

  /** A link to the next exercise, if there is one; and to MNIST, once that is on offer. */
  onward() {
    const { exercises, exercise, alone } = this;
    const next = exercises[exercises.indexOf(exercise) + 1];
    const isAlone = exercise.name === alone.at(-1) && alone.every(hasPassed);
    const digits = isAlone && button("Train it on MNIST", () => visit(exercise.links.mnist));
    return el("span", {}, digits, " ", next ? anchorTo(next, {}, `Next: ${next.title}`) : "");
  }

  /** The name of a line of code, which leads to it. */
  nameLine(name, number) {
    const other = this.exercises.find((each) => each.name === name && each !== this.exercise);
    if (other) return anchorTo(other, {}, `${other.title}${number ? `, line ${number}` : ""}`);
    if (!number) return "";
    return button(`Line ${number}`, () => this.editor.goTo(number), { class: "gn-quiet" });
  }

  /** End a check; or else the training, which then goes on without the student's code. */
  halt() {
    const { runner } = this;
    const trainsOn = runner.isChecking || !runner.isStuck;
    if (this.#checking || trainsOn)
      this.results.say([line("warns", "Stopped.", "Your code is kept.")]);
    this.#checking = null;
    if (!trainsOn) tab.write({ isHalted: true });
    runner.release({ trainsOn });
    this.update();
  }

  hint() {
    this.hinter.disabled = !this.results.hint(this.exercise.hints);
    if (this.hinter.disabled) this.results.element.focus({ preventScroll: true });
  }

  /** The student's own texts that have been replaced, the latest first. */
  earlier() {
    const texts = new Set([...(kept(this.exercise.name).earlier ?? []), ...this.handedIn()]);
    return [...texts].filter((text) => text !== this.editor.text);
  }

  /** The code that came back from a hand-in, as a list that is empty if there is none. */
  handedIn() {
    const { text, isRestored } = setExercise(this.exercise.name) ?? {};
    return isRestored ? [text] : [];
  }

  /** What is in the editor, as a list that is empty unless the student wrote it. */
  written() {
    const { starter, examples = [] } = this.exercise;
    const given = [starter, ...examples.map(({ code }) => code)];
    return [this.editor.text].filter((text) => !given.includes(text));
  }

  /** Put another text in the editor. If that takes the student's own away, it is kept. */
  replace(text) {
    keep(this.exercise.name, { text, earlier: [...this.written(), ...this.earlier()] });
  }

  /** What is in the editor goes to the back, so that pressing again leads through them all. */
  bringBack() {
    const [text, ...others] = this.earlier();
    keep(this.exercise.name, { text, earlier: [...others, ...this.written()] });
    if (this.restorer.hidden) this.checker.focus();
  }

  openExample() {
    const example = this.exercise.examples.find(({ name }) => name === this.examples.value);
    this.replace(example.code);
    visit(example.link);
    this.check();
  }

  /** What is in the editor, with the other exercises that have passed, and any drafts. */
  download() {
    const { name } = this.exercise;
    const sources = { ...this.sources(), [name]: this.editor.text };
    save(name === FREE ? "my_parts.py" : "my_exercises.py", asFile(this.exercises, sources));
    const names = clashes(sources).join(", ");
    if (names)
      announce(
        `Two exercises define ${names}. Rename one in the file, or both will use the later.`,
      );
  }
}
