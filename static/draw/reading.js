/** One network's prediction: ten probability bars, and each pixel's evidence for that digit. */

import { drawSigned, ScaleLegend } from "../charts/tiles.js";
import { el, panel, Surface, setText } from "../lib/dom.js";
import { number, percent } from "../lib/format.js";
import { setLabel, setSentence } from "../lib/terms.js";

/** A probability, never rounded up to certainty. */
export function odds(probability) {
  return probability > 0.999 ? ">99.9%" : percent(probability);
}

export class Reading {
  constructor() {
    this.name = el("h2");
    this.facts = el("span", { class: "gn-hint" });
    this.digit = el("b");
    this.sureness = el("span");
    this.rows = Array.from({ length: 10 }, (_, digit) => {
      const [bar, share] = [el("i"), el("span")];
      return { bar, share, row: el("li", {}, el("b", {}, `${digit}`), el("div", {}, bar), share) };
    });
    this.caption = el("h3");
    this.surface = new Surface(() => this.draw());
    this.ends = [el("b"), el("b")];
    this.scale = new ScaleLegend(...this.ends);
    this.legend = el("div", { class: "gn-legend" }, this.scale.element);
    this.sum = el("p", { class: "gn-hint" });
    this.element = panel(
      "gn-reading",
      el("header", {}, this.name, this.facts),
      el(
        "div",
        { class: "gn-reasons" },
        el("div", { class: "gn-reading-answer", role: "status" }, this.digit, this.sureness),
        el("ul", { "aria-label": "Probabilities" }, ...this.rows.map(({ row }) => row)),
        el(
          "div",
          { class: "gn-stack gn-evidence" },
          this.caption,
          this.surface.element,
          this.legend,
        ),
      ),
      this.sum,
    );
    this.element.dataset.testid = "reading";
  }

  /**
   * @param {Int8Array} evidence 28×28, positive where a pixel favours the predicted digit
   * @param {string} [doubt] why the digit is unclear, however sure this network may be
   */
  show({ name, facts, linear, answer, problem }, evidence, doubt) {
    const method = linear ? "pixel × weight" : "gradient × input";
    Object.assign(this, { evidence, title: name });
    this.element.dataset.answer = answer?.winner ?? "";
    setLabel(this.name, name);
    // An opened model's facts end with its file's name, which is no glossary term.
    (facts.includes("from ") ? setText : setLabel)(this.facts, facts);
    this.rows.forEach(({ row, bar, share }, digit) => {
      const probability = answer?.probabilities[digit];
      bar.style.setProperty("--share", percent(probability ?? 0));
      const rounded = probability > 0.99 ? ">99%" : percent(probability, 0);
      setText(share, answer ? rounded : "");
      row.className = { [answer?.winner]: "gn-winner", [answer?.rival]: "gn-rival" }[digit] ?? "";
    });
    this.legend.style.visibility = answer ? "" : "hidden";
    this.element.classList.toggle("gn-doubted", Boolean(doubt));
    if (answer) this.explain(answer, method, linear, doubt);
    else {
      setText(this.digit, "?");
      setText(this.sureness, problem ? "no prediction" : "no digit yet");
      setLabel(this.caption, linear === undefined ? "Evidence" : `Evidence: ${method}`);
      setText(
        this.sum,
        problem ?? "Each pixel will be coloured by the digit that it is evidence for.",
      );
      this.surface.describe("No evidence yet");
    }
    this.draw();
  }

  explain(answer, method, linear, doubt) {
    const { winner, rival, lead, forWinner, forRival, probabilities } = answer;
    const rest = lead - forWinner + forRival;
    const tenths = (value) => number(Number(Math.abs(value).toFixed(1)), 4);
    const sum =
      `“${winner}” outscores “${rival}” by ${tenths(lead)}: blue pixels +${tenths(forWinner)}, ` +
      `orange pixels −${tenths(forRival)}, ${linear ? "biases" : "the rest"} ` +
      `${rest < 0 ? "−" : "+"}${tenths(rest)}.`;
    setText(this.digit, `${winner}`);
    const sureness = answer.calibrated ? `${odds(probabilities[winner])} sure` : "top score";
    setText(this.sureness, doubt ? "unreliable" : sureness);
    setLabel(this.caption, `Why ${winner}, not ${rival}: ${method}`);
    setText(this.ends[0], `for ${rival}`);
    setText(this.ends[1], `for ${winner}`);
    setSentence(this.sum, sum);
    this.scale.show(answer.limit);
    this.surface.describe(`Evidence, ${method}. ${sum}`);
  }

  draw() {
    const context = this.surface.begin();
    if (!context || !this.evidence) return;
    const { width, height } = this.surface;
    const size = Math.floor(Math.min(width, height));
    drawSigned(context, (width - size) / 2, (height - size) / 2, size, this.evidence, 0);
  }
}
