/** A report on the pinned runs: choose the final one, write about them, and download one file. */

import { addressOfPage } from "../lib/address.js";
import { el, panel, setText, showText } from "../lib/dom.js";
import { onRemember, tab } from "../lib/storage.js";
import { sentence } from "../lib/terms.js";
import { save } from "../shell/downloads.js";
import Pins, { Card, linked } from "./pins.js";
import { change, draft, reveal } from "./report/draft.js";
import { drawFigures } from "./report/figures.js";
import { fileName, reportFile } from "./report/file.js";
import { Writing } from "./report/writing.js";

const HOW_TO_CHOOSE =
  "Choose by the scores on the validation set, and only then reveal the score on the test set.";
const ABOUT_THE_FILE =
  "It is one file, with your words, the data's description, and each run's settings and figures. " +
  "It opens in any browser, where you can also print it or save it as a PDF.";

const paragraphs = (texts) => texts.map((text) => el("p", {}, text));

/** A pinned run's card, on which it can be chosen as the final run. */
class Candidate extends Card {
  constructor(remove, choose) {
    super(remove);
    const onchange = () => choose(this.run);
    this.radio = el("input", { type: "radio", name: "gn-final-run", onchange });
    this.measure = el("span", { class: "gn-hint" });
    this.thumbnail.element.before(this.measure);
    this.lines.after(el("label", { class: "gn-switch" }, this.radio, "Final run"));
  }

  /** @param {boolean} isOpen whether the runs are ready to be chosen from */
  offer(isOpen) {
    const { letter, link, divergedAt, judgedOn, outcome } = this.run;
    const isScored = judgedOn && !divergedAt && outcome !== "no test";
    setText(this.measure, isScored ? `on the ${judgedOn} set` : "");
    this.radio.disabled = !isOpen || Boolean(divergedAt);
    this.radio.checked = link === draft().final;
    this.radio.ariaLabel = `Final run ${letter}`;
  }
}

export default class Report extends Pins {
  /** @param {string[]} options.steps how to begin */
  constructor(root, { steps }) {
    super(root, { name: "report" });
    this.writing = new Writing();
    this.train = el("a", { class: "gn-primary", "data-page": "" }, "Go to the Train page");
    const list = el("ul", {}, ...steps.map((step) => el("li", {}, step)));
    this.beginning = panel("gn-report-beginning", "1. Pin some runs", list, this.train);
    this.how = sentence("p", HOW_TO_CHOOSE, { class: "gn-hint" });
    this.advice = el("div", { class: "gn-report-caution", hidden: "" });
    const onclick = () => this.revealFinal();
    this.reveal = el("button", { class: "gn-primary", onclick });
    this.verdict = el("div", { role: "status" });
    this.result = el("div", { class: "gn-report-result", tabindex: -1 }, this.reveal, this.verdict);
    const shown = [this.bar, this.problem, this.advice, this.row, this.result, this.chart.element];
    this.choosing = panel("", "1. Choose your final run", this.how, ...shown, this.caption);
    this.button = el("button", { class: "gn-primary", onclick: () => this.download() });
    this.button.append("Download the report");
    this.said = el("span", { role: "status" });
    const saving = panel(
      "gn-report-saving",
      "3. Download it, and hand it in",
      el("p", { class: "gn-hint" }, ABOUT_THE_FILE),
      el("div", { class: "gn-row" }, this.button, this.said),
    );
    const columns = [
      [this.beginning, this.choosing],
      [this.writing.element, saving],
    ];
    root.classList.add("gn-report");
    root.append(...columns.map((each) => el("div", { class: "gn-stack" }, ...each)));
    this.stops.push(onRemember(() => this.hearDraft()));
    this.showReport();
  }

  newCard() {
    const choose = ({ link }) => {
      this.isAwaited = true;
      change({ final: link });
    };
    return new Candidate((run) => this.remove(run), choose);
  }

  /** The score takes the place of the button, and so also its focus. */
  revealFinal() {
    this.isAwaited = true;
    this.result.focus({ preventScroll: true });
    reveal(this.runs.find((run) => run.letter === this.shown.report.final).link);
  }

  held() {
    const { final, revealed } = draft();
    this.askedWith = String([final, revealed]);
    return { view: "pins", report: true, final, revealed };
  }

  /** Only a choice or a reveal needs Python. The words never leave this browser. */
  hearDraft() {
    const { final, revealed } = draft();
    if (this.isCurrent && String([final, revealed]) !== this.askedWith) this.ask(false);
    this.showReport();
  }

  show(answer) {
    super.show(answer);
    this.writing.links = this.runs.map((run) => run.link);
    this.showReport();
  }

  clear() {
    this.answer = null;
    this.showReport();
  }

  showReport() {
    const { header } = this.answer ?? {};
    const report = header?.report;
    this.beginning.hidden = linked().length > 0;
    this.choosing.hidden = !this.beginning.hidden;
    this.train.href = addressOfPage("", tab.read().run);
    for (const card of this.cards) card.offer(Boolean(report));
    this.writing.show();
    setText(this.said, "");
    if (!header || header !== this.shown) this.showVerdict(report);
    this.shown = header;
  }

  showVerdict(report) {
    const advice = report?.advice ?? [this.whyLost()].filter(Boolean);
    this.advice.replaceChildren(...paragraphs(advice));
    this.advice.hidden = !advice.length;
    showText(this.reveal, report?.isSealed && `Reveal run ${report.final}'s test score`);
    const headline = report?.headline ? [el("p", {}, el("b", {}, report.headline))] : [];
    this.verdict.replaceChildren(...headline, ...paragraphs(report?.verdict ?? []));
    if (this.isAwaited) this.result.scrollIntoView({ block: "nearest" });
    this.isAwaited = false;
  }

  /** A report leaves out no pinned run, so one that cannot be trained holds it up. */
  whyLost() {
    const lost = this.answer?.header.runs.find((run) => !run.scene);
    if (!lost) return "";
    return `Run ${lost.letter} cannot be trained, and its card says why. Open it to mend that, or unpin it.`;
  }

  /** Why there can be no file of the runs yet, or "" if there can. */
  hindrance() {
    if (!linked().length) return "Pin at least one run first.";
    const report = this.channel.busy ? null : this.answer?.header.report;
    return report?.needs ?? (this.whyLost() || "The runs must finish training first.");
  }

  async download() {
    const [hindrance, fault] = [this.hindrance(), this.writing.fault()];
    if (hindrance || fault) {
      if (!hindrance) fault.box.focus();
      return setText(this.said, hindrance || fault.sentence);
    }
    if (this.isSaving) return;
    this.isSaving = true;
    const [words, runs, { header, arrays }] = [draft(), this.runs, this.answer];
    try {
      const figures = await drawFigures(this.root, runs, header.report, arrays.confusion);
      save(fileName(words), reportFile(words, runs, header, figures));
      setText(this.said, `Look for ${fileName(words)} in your downloads.`);
    } catch (error) {
      console.error(error);
      setText(this.said, "The browser could not draw the report. Reload the page and try again.");
    }
    this.isSaving = false;
  }
}
