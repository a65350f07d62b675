/** A sweep's grid: a small picture and a test score for each pair of values. */

import { theme } from "../lib/colours.js";
import { el, setText } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { Thumbnail } from "../charts/thumbnail.js";
import { Transport } from "../lib/transport.js";
import { group } from "../lib/wire.js";

export default class Sweep {
  constructor(root, send) {
    this.transport = new Transport(send);
    this.grid = el("div", { class: "gn-grid" });
    this.progress = el("progress", { max: 1, "aria-label": "Progress of the sweep" });
    this.status = el("span", { role: "status" });
    this.cancel = el("button", { onclick: () => this.transport.act({ do: "cancel" }) }, "Cancel");
    root.classList.add("gn-sweep");
    root.append(
      el("div", { class: "gn-status" }, this.status, this.progress, this.cancel),
      this.grid,
    );
    this.stop = this.transport.keepAsking(() => (this.running ? this.results.size : null));
  }

  layOut({ axes, scene }) {
    const [columnName, columns] = axes.at(-1);
    const [rowName, rows] = axes.length > 1 ? axes[0] : ["", [null]];
    const heading = (name, value) =>
      el(
        "div",
        { class: "gn-heading" },
        el("span", {}, name),
        el("b", {}, value === null ? "" : number(value, 10)),
      );
    this.results = new Map();
    this.cells = [];
    this.grid.dataset.kind = scene.kind;
    this.grid.style.setProperty("--columns", columns.length);
    this.grid.style.setProperty("--rows", rows.length);
    this.grid.replaceChildren(el("div"), ...columns.map((value) => heading(columnName, value)));
    for (const row of rows) {
      this.grid.append(heading(rowName, row));
      for (const column of columns) {
        const index = this.cells.length;
        const [thumbnail, outcome] = [new Thumbnail(), el("b")];
        const name = `${row === null ? "" : `${rowName} ${row}, `}${columnName} ${column}`;
        const onclick = () => this.transport.act({ do: "open", index });
        const button = el("button", { "aria-label": name, onclick }, thumbnail.element, outcome);
        this.cells.push({ thumbnail, outcome, name, button });
        this.grid.append(button);
      }
    }
  }

  update(header, arrays) {
    this.transport.heard();
    if (header.id !== this.id) this.layOut(header);
    this.id = header.id;
    this.running = header.state === "running";
    const scene = { ...header.scene, ...group(arrays, "scene") };
    for (const { index, sizes, outcome, score } of header.cells) {
      const cell = this.cells[index];
      if (cell.theme === theme.version) continue;
      cell.theme = theme.version;
      this.results.set(index, score);
      cell.outcome.textContent = outcome;
      cell.button.ariaLabel = `${cell.name}: ${outcome}. Open this run`;
      if (outcome !== "diverged")
        cell.thumbnail.show({ ...scene, sizes }, group(arrays, String(index)), outcome);
    }
    const best = Math.max(...[...this.results.values()].filter((score) => score !== null));
    for (const [index, score] of this.results)
      this.cells[index].button.classList.toggle("gn-best", score === best);
    const trained = `${this.results.size} of ${this.cells.length} trained`;
    const finished = `${trained}. ★ marks the best test score. Click a picture to watch it learn.`;
    setText(
      this.status,
      { running: trained, cancelled: `Cancelled with ${trained}.`, complete: finished }[
        header.state
      ],
    );
    this.progress.value = header.share;
    this.progress.hidden = this.cancel.hidden = !this.running;
  }

  destroy() {
    this.stop();
  }
}
