/** The confusion matrix as a table of buttons, with each digit's accuracy beside its row. */

import { signedColour } from "../lib/colours.js";
import { el, setText } from "../lib/dom.js";
import { percent } from "../lib/format.js";
import { ARROWS } from "../lib/keys.js";
import { labelled } from "../lib/terms.js";

const DIGITS = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];

export class Confusion {
  /** @param {(cell: number[]) => void} open called with [true digit, predicted digit] */
  constructor(open) {
    const button = (cell) => {
      const onkeydown = (event) => this.onKey(event, cell);
      return el("button", { tabindex: -1, onclick: () => open(cell), onkeydown });
    };
    this.cells = DIGITS.map((truth) => DIGITS.map((answer) => button([truth, answer])));
    this.accuracies = DIGITS.map(() => el("td"));
    const heading = (text, scope) => el("th", { scope }, `${text}`);
    const rows = DIGITS.map((truth) => {
      const cells = this.cells[truth].map((cell) => el("td", {}, cell));
      return el("tr", {}, heading(truth, "row"), ...cells, this.accuracies[truth]);
    });
    const head = [el("td"), ...[...DIGITS, "Right"].map((text) => heading(text, "col"))];
    const columns = labelled("span", "Confusion matrix: the predicted digit", { class: "gn-hint" });
    this.element = el(
      "div",
      { class: "gn-confusion" },
      columns,
      el("span", { class: "gn-hint" }, "The true digit"),
      el(
        "table",
        { "aria-label": "Confusion matrix" },
        el("tbody", {}, el("tr", {}, ...head), ...rows),
      ),
    );
  }

  onKey(event, [truth, answer]) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    this.cells[truth + arrow[1]]?.[answer + arrow[0]]?.focus();
  }

  /** @param {number[]} chosen the open cell, or [] */
  show(matrix, chosen) {
    const worst = Math.max(1, ...matrix.flatMap((row, truth) => row.with(truth, 0)));
    matrix.forEach((row, truth) => {
      const accuracy = row[truth] / row.reduce((sum, digits) => sum + digits);
      setText(this.accuracies[truth], percent(accuracy));
      row.forEach((digits, answer) => {
        const cell = this.cells[truth][answer];
        const shade = truth === answer ? 0.45 * accuracy : -0.6 * Math.sqrt(digits / worst);
        setText(cell, digits ? `${digits}` : "");
        cell.style.background = signedColour(shade);
        cell.setAttribute("aria-label", `${truth} read as ${answer}: ${digits}`);
        cell.setAttribute("aria-pressed", truth === chosen[0] && answer === chosen[1]);
        cell.tabIndex = truth === (chosen[0] ?? 0) && answer === (chosen[1] ?? 0) ? 0 : -1;
      });
    });
  }
}
