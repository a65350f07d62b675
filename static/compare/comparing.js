/** What Compare's views share: polling until training is done, and showing its progress. */

import { edit, link, onAddress, parameters } from "../lib/address.js";
import { el, setText, showText, tickBox } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { setLabel, setSentence } from "../lib/terms.js";
import { View } from "../lib/view.js";

/** The address of the Train page with a run on it. */
export function trainPage(run) {
  return new URL(`./?${run}`, document.baseURI);
}

/** As `mark`, unless the text may name a visitor's own columns or classes, which are no terms. */
export function setUnlessTable(element, text, mark = setLabel) {
  const runs = [link(), ...parameters().getAll("pin")];
  const isOwn = (run) => ["table", "pictures"].includes(new URLSearchParams(run).get("dataset"));
  (runs.some(isOwn) ? setText : mark)(element, text);
}

/** A button that ignores a double click's second press, as another may by then be in its place. */
export function onceButton(label, press, attributes) {
  return el("button", { onclick: ({ detail }) => detail > 1 || press(), ...attributes }, label);
}

/**
 * A view that follows the address. It has `show({header, arrays})`, and may have `settle()` to
 * complete the address, `held()` to add to or change each request, and `clear()` for when there is a problem.
 */
export class Comparing extends View {
  constructor(root, name) {
    super(root);
    this.name = name;
    [this.title, this.status] = [el("h2"), el("span", { role: "status" }, "Starting…")];
    this.progress = el("progress", { max: 1, "aria-label": "Progress of the training" });
    const agree = () => this.ask(true);
    this.agree = el("button", { class: "gn-primary", hidden: "", onclick: agree }, "Train them");
    this.bar = el(
      "div",
      { class: "gn-row gn-status" },
      this.title,
      this.status,
      this.progress,
      this.agree,
    );
    this.problem = el("p", { class: "gn-refusal", role: "alert", hidden: "" });
    const showRaw = (isRaw) => edit({ weights: isRaw ? "raw" : null });
    this.rawSwitch = tickBox("Raw weights", showRaw, { hidden: "" });
    [this.pictures, this.scores] = [el("span"), el("span")];
    this.caption = el(
      "div",
      { class: "gn-row gn-comparing-caption gn-hint" },
      el("span", {}, this.pictures, " ", this.scores),
      this.rawSwitch,
    );
    root.classList.add("gn-stack", "gn-comparing");
    root.append(this.bar, this.problem);
    this.stops.push(onAddress(() => this.follow()));
  }

  /** The address changes a moment before the page does, and is then another view's. */
  get isCurrent() {
    const view = parameters().get("view");
    const isOther = view !== this.name && ["sweep", "pins", "report"].includes(view);
    return /\/Compare\/?$/.test(location.pathname) && !isOther;
  }

  follow() {
    if (!this.isCurrent) return this.channel.cancel();
    const before = link();
    edit({ view: this.name, ...this.settle?.() }, { replace: true });
    if (link() === before) this.ask(false); // or else the edit has called this again
  }

  async ask(agreed) {
    this.root.setAttribute("aria-busy", true);
    this.root.classList.add("gn-outdated");
    for (;;) {
      const request = { view: this.name, link: link(), agreed, ...this.held?.() };
      const answer = await this.channel.ask(request);
      if (!answer) return;
      this.root.classList.remove("gn-outdated");
      const { problem, consent, done, share } = answer.header;
      showText(this.problem, problem);
      this.bar.hidden = this.caption.hidden = Boolean(problem);
      this.agree.hidden = !consent;
      this.progress.hidden = Boolean(consent || done);
      this.progress.value = share ?? 0;
      if (problem) this.clear?.();
      else {
        setUnlessTable(this.title, answer.header.title);
        this.rawSwitch.control.checked = answer.header.raw;
        this.show(answer);
      }
      if (problem || consent || done) break;
    }
    this.root.setAttribute("aria-busy", false);
  }

  /** Write the caption: what the pictures show, and what the scores are. */
  explain(pictures, scores) {
    setUnlessTable(this.pictures, pictures, setSentence);
    setSentence(this.scores, scores);
  }

  /** How long training will take, in words, unless that is only a few seconds. */
  estimate({ consent, seconds }) {
    if (consent) return `This needs about ${duration(seconds)} of training, with this page open.`;
    return seconds > 5 ? `About ${duration(seconds)} to go.` : "";
  }
}
