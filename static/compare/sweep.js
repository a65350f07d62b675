/** A sweep's grid: a small picture and a score for each pair of values. */

import { meaningOf, Thumbnail } from "../charts/thumbnail.js";
import { edit, link } from "../lib/address.js";
import { el, setText, showText } from "../lib/dom.js";
import { announce } from "../lib/notice.js";
import { reopenWith } from "../lib/reopening.js";
import { labelled } from "../lib/terms.js";
import { group } from "../lib/wire.js";
import { Comparing, onceButton, trainPage } from "./comparing.js";

class Cell {
  constructor(name, run) {
    Object.assign(this, { name, run, thumbnail: new Thumbnail() });
    [this.outcome, this.range] = [el("b"), el("small")];
    const attributes = { class: "gn-cell", href: trainPage(run), "data-page": "" };
    const figures = el("div", {}, this.outcome, this.range);
    this.element = el("a", attributes, this.thumbnail.element, figures);
    this.show(null);
  }

  /** @param result null until it is trained */
  show(result) {
    this.result = result;
    setText(this.outcome, result?.outcome ?? "");
    setText(this.range, result?.range ?? "");
    const label = `${this.name}: ${result?.outcome ?? "not trained"}. Open this run`;
    this.element.setAttribute("aria-label", label);
    if (!result || result.diverged) this.thumbnail.clear();
    else this.thumbnail.show(result.scene, result.arrays, result.outcome);
  }
}

export default class Sweep extends Comparing {
  constructor(root) {
    super(root, "sweep");
    this.grid = el("div", { class: "gn-grid" });
    const cancel = () => edit({ stopped: [this.key, ...this.held().have].join() });
    this.cancel = onceButton("Cancel", cancel, { hidden: "" });
    this.resume = onceButton("Resume", () => edit({ stopped: null }), { hidden: "" });
    this.bar.append(this.cancel, this.resume);
    this.ignores = el("div", { class: "gn-notes", hidden: "" });
    root.append(this.ignores, this.grid, this.caption);
    this.clear();
    this.follow();
  }

  /** Opening a cell makes its run the visitor's. The grid must be the same when they return. */
  follow() {
    const opened = !this.isCurrent && this.cells.find((cell) => cell.run === link());
    if (opened) reopenWith("Compare", this.named);
    if (opened?.result?.opens) announce(opened.result.opens);
    super.follow();
  }

  held() {
    const have = this.cells.flatMap((cell, index) => (cell.result ? [index] : []));
    return { view: this.sheet ? "sweep" : "sweep-layout", sheet: this.sheet, have };
  }

  clear() {
    Object.assign(this, { sheet: null, cells: [] });
    this.grid.replaceChildren();
    this.ignores.hidden = true;
  }

  layOut({ axes, links, scenes, repeats }, points) {
    const [columnName, columns] = axes.at(-1);
    const [rowName, rows] = axes.length > 1 ? axes[0] : ["", [""]];
    const heading = (name, value) =>
      el("div", { class: "gn-row gn-heading" }, labelled("span", name), labelled("b", value));
    this.clear();
    this.scenes = scenes.map((scene) => ({ ...scene, points: points[scene.points] }));
    this.repeats = repeats;
    Object.assign(this.grid.dataset, {
      kind: scenes[0].plane ? "plane" : scenes[0].kind,
      rows: rows.length,
    });
    this.grid.style.setProperty("--columns", columns.length);
    this.grid.style.setProperty("--rows", rows.length);
    this.grid.append(el("div"), ...columns.map((value) => heading(columnName, value)));
    for (const row of rows) {
      this.grid.append(heading(rowName, row));
      for (const column of columns) {
        const name = `${rowName && `${rowName} ${row}, `}${columnName} ${column}`;
        this.cells.push(new Cell(name, links[this.cells.length]));
        this.grid.append(this.cells.at(-1).element);
      }
    }
  }

  show({ header, arrays }) {
    if (header.layout) this.layOut(header.layout, group(arrays, "points"));
    Object.assign(this, { sheet: header.sheet, key: header.grid, named: header.named });
    showText(this.ignores, header.ignores);
    for (const { index, sizes, ...result } of header.cells) {
      const scene = { ...this.scenes[index], sizes };
      this.cells[index].show({ ...result, scene, arrays: group(arrays, String(index)) });
    }
    for (const [index, cell] of this.cells.entries()) {
      if (cell.result && !header.wanted.includes(index)) cell.show(null);
    }
    const results = this.cells.flatMap((cell) => cell.result ?? []);
    // If only some cells have a validation set, the others cannot be marked as best.
    const validates = this.scenes.some((scene) => scene.judgedOn === "validation");
    const part = validates ? "validation" : "test";
    const scores = new Set(this.scenes.map(({ classes }) => (classes.length ? "accuracy" : "R²")));
    const isRanked = scores.size === 1; // an accuracy cannot be compared with an R²
    const judged = results.filter((result) => isRanked && result.scene.judgedOn === part);
    const best = Math.max(...judged.flatMap((result) => result.score ?? []));
    for (const { element, result } of this.cells) {
      element.classList.toggle("gn-best", judged.includes(result) && result.score === best);
    }

    const isStopped = header.wanted.length < this.cells.length;
    const trained = `${isStopped ? "Cancelled with " : ""}${results.length} of ${this.cells.length}`;
    setText(this.status, `${trained} trained. ${this.estimate(header)}`);
    this.cancel.hidden = Boolean(header.done || header.consent);
    this.resume.hidden = !isStopped || !header.done;
    const score = `${part} ${[...scores].join(" and ")}`;
    const lead = isRanked
      ? `★\u00a0marks the best ${score}`
      : `No run is marked best, because the scores mix ${score}`;
    const mean =
      this.repeats > 1
        ? `. Each score is the mean of ${this.repeats} random seeds, with their range below it. Each picture shows the first seed’s run`
        : "";
    const reading = `${lead}${mean}. Click a picture to watch it learn.`;
    const meaning = meaningOf([{ scene: this.scenes[0], arrays: {} }, ...results], header.raw);
    this.explain(meaning, reading);
    this.rawSwitch.hidden = !results.some((result) => result.arrays.left);
  }
}
