/** Pinned runs: one chart of their curves, over a card for each. */

import { Chart } from "../charts/chart.js";
import { classColour } from "../lib/colours.js";
import { el, setText } from "../lib/dom.js";
import { Thumbnail } from "../charts/thumbnail.js";
import { Transport } from "../lib/transport.js";
import { group } from "../lib/wire.js";

const letter = (index) => "ABCDEF"[index];

class Card {
  constructor(index, act) {
    this.index = index;
    this.thumbnail = new Thumbnail();
    [this.name, this.outcome, this.settings] = [el("h2"), el("b"), el("p")];
    const button = (verb, label) => {
      const onclick = () => act({ do: verb, index });
      return el("button", { "aria-label": `${label} run ${letter(index)}`, onclick }, label);
    };
    this.unpin = button("unpin", "Unpin");
    this.element = el(
      "section",
      { class: "gn-panel gn-card" },
      el("header", {}, this.name, this.outcome),
      this.thumbnail.element,
      this.settings,
      el("div", {}, button("open", "Open"), this.unpin),
    );
  }

  show({ scene, settings, outcome, pinned }, arrays) {
    this.element.style.borderTop = `4px solid ${classColour(this.index)}`;
    setText(this.name, pinned ? letter(this.index) : `${letter(this.index)}, not pinned`);
    setText(this.outcome, outcome ?? "training…");
    setText(this.settings, settings.join("\n"));
    this.unpin.hidden = !pinned;
    const description = `Run ${letter(this.index)}: test score ${outcome ?? "to come"}.`;
    this.thumbnail.show({ ...scene, ...arrays }, arrays, description);
  }
}

export default class Pins {
  constructor(root, send) {
    this.transport = new Transport(send);
    this.chart = new Chart(true);
    this.cards = [];
    this.row = el("div", { class: "gn-cards" });
    root.classList.add("gn-pins");
    root.append(this.chart.element, this.row);
    this.stop = this.transport.keepAsking(() => (this.unfinished ? 1 : null));
  }

  update({ runs }, arrays) {
    this.transport.heard();
    this.unfinished = runs.some((run) => run.outcome === null);
    while (this.cards.length > runs.length) this.cards.pop().element.remove();
    while (this.cards.length < runs.length) {
      this.cards.push(new Card(this.cards.length, (action) => this.transport.act(action)));
      this.row.append(this.cards.at(-1).element);
    }
    const curves = runs.flatMap((run, index) => {
      this.cards[index].show(run, group(arrays, String(index)));
      const scores = run.history.map(([step, train, test]) => ({ step, train, test }));
      const shared = { colour: classColour(index), scores, tag: letter(index) };
      return [
        { ...shared, label: `${letter(index)} training`, key: "train" },
        { ...shared, label: `${letter(index)} test`, key: "test", dashed: true, tag: undefined },
      ];
    });
    this.chart.show(curves, Math.max(...runs.map((run) => run.steps)));
  }

  destroy() {
    this.stop();
  }
}
