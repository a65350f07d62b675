/**
 * Pinned runs: one chart of their losses, over a card for each. The address lists those shown.
 * If it lists none, they are the visitor's own pins. A link's runs are kept only if pinned here.
 */

import { Chart } from "../charts/chart.js";
import { meaningOf, Thumbnail } from "../charts/thumbnail.js";
import { edit, parameters } from "../lib/address.js";
import { classColour } from "../lib/colours.js";
import { el, setText } from "../lib/dom.js";
import { MOST_PINS, pin, pins, restore, unpin } from "../lib/pinned.js";
import { onRemember } from "../lib/storage.js";
import { labelled } from "../lib/terms.js";
import { group } from "../lib/wire.js";
import { Comparing, onceButton, setUnlessTable, trainPage } from "./comparing.js";

/** The links of the runs that the address lists. */
export const linked = () => parameters().getAll("pin");

/** Chart the losses of some runs, each of which has been given its `colour`. */
export function showLosses(chart, runs) {
  const hasSound = runs.some((run) => !run.divergedAt);
  const curves = runs.flatMap(({ letter, colour, history, divergedAt, judgedOn }) => {
    const scores = history.map(([step, train, test]) => ({ step, train, test }));
    const shared = { colour, scores, runaway: hasSound && Boolean(divergedAt) };
    return [
      { ...shared, label: `${letter} training`, key: "train", tag: letter },
      { ...shared, label: `${letter} ${judgedOn}`, key: "test", dashed: true },
    ];
  });
  const marks = runs.flatMap((run) =>
    run.divergedAt ? [[run.divergedAt, `${run.letter} diverged`]] : [],
  );
  chart.show(curves, Math.max(1, ...runs.map((run) => run.divergedAt ?? run.steps)), marks);
}

export class Card {
  constructor(remove) {
    this.thumbnail = new Thumbnail();
    [this.name, this.outcome, this.lines] = [el("h2"), el("b"), el("p")];
    this.open = el("a", { "data-page": "" }, "Open");
    this.keep = onceButton("Pin", () => pin(this.run.link));
    this.unpin = onceButton("Unpin", () => remove(this.run));
    this.element = el(
      "section",
      { class: "gn-panel gn-card" },
      el("header", {}, this.name, this.outcome),
      this.thumbnail.element,
      this.lines,
      el("div", {}, this.open, this.keep, this.unpin),
    );
  }

  show(run, colour, isWaiting) {
    this.run = run;
    const { letter, given, scene, arrays, outcome } = run;
    const isKept = pins().includes(run.link);
    this.element.style.borderTop = `4px solid ${colour}`;
    setText(
      this.name,
      isKept ? letter : `${letter}, ${given.length ? "from a link" : "not pinned"}`,
    );
    setText(this.outcome, outcome ?? (scene && !isWaiting ? "training…" : "not trained"));
    setUnlessTable(this.lines, [...run.notes, ...run.lines].join("\n"));
    this.open.href = trainPage(run.link);
    this.keep.hidden = isKept;
    this.unpin.hidden = !isKept && !given.length;
    for (const control of [this.open, this.keep, this.unpin]) {
      control.setAttribute("aria-label", `${control.textContent} run ${letter}`);
    }
    this.thumbnail.element.hidden = !scene;
    const description = `Run ${letter}: ${run.judgedOn ?? "test"} score ${outcome ?? "to come"}.`;
    if (!scene || run.divergedAt) this.thumbnail.clear();
    else this.thumbnail.show({ ...scene, points: arrays.points }, arrays, description);
  }
}

export default class Pins extends Comparing {
  constructor(root, { name = "pins" } = {}) {
    super(root, name);
    const heading = labelled("h2", "Loss during training");
    Object.assign(this, { chart: new Chart(true, heading), cards: [], kept: pins() });
    this.row = el("div", { class: "gn-cards" });
    this.mine = el("button", { hidden: "", onclick: () => edit({ pin: pins() }) });
    this.bar.append(this.mine);
    root.classList.add("gn-pins");
    root.append(this.chart.element, this.row, this.caption);
    this.stops.push(onRemember(() => this.hear()));
    this.follow();
  }

  settle() {
    restore(linked());
    return linked().length ? {} : { pin: pins() };
  }

  /** What is pinned or unpinned meanwhile, here or in another tab, joins or leaves the address. */
  hear() {
    const [before, now] = [this.kept, pins()];
    this.kept = now;
    if (!this.isCurrent || this.isRemoving || String(before) === String(now)) return;
    const runs = this.answer?.header.runs ?? [];
    const shown = [...linked(), ...runs.flatMap((run) => (run.given.length ? run.link : []))];
    const staying = linked().filter((link) => now.includes(link) || !before.includes(link));
    const added = now.filter((link) => !before.includes(link) && !shown.includes(link));
    const all = [...staying, ...added].slice(0, MOST_PINS);
    const areOwn = all.every((link) => now.includes(link));
    edit({ pin: areOwn ? now.filter((link) => all.includes(link)) : all }, { replace: true });
    this.retheme();
  }

  newCard() {
    return new Card((run) => this.remove(run));
  }

  /** One step, which Back undoes. */
  remove({ link, given }) {
    this.isRemoving = true;
    unpin(link);
    this.isRemoving = false;
    edit({ pin: linked().filter((other) => !given.includes(other)) });
    this.retheme();
  }

  show(answer) {
    this.answer = answer;
    const { header, arrays } = answer;
    const runs = header.runs.map((run, at) => ({ ...run, arrays: group(arrays, String(at)) }));
    while (this.cards.length > runs.length) this.cards.pop().element.remove();
    while (this.cards.length < runs.length) {
      this.cards.push(this.newCard());
      this.row.append(this.cards.at(-1).element);
    }
    for (const [at, run] of runs.entries()) {
      run.colour = classColour(at);
      this.cards[at].show(run, run.colour, header.consent);
    }
    this.runs = runs;
    const drawn = runs.filter((run) => run.scene);
    this.chart.element.hidden = !drawn.length;
    showLosses(this.chart, drawn);

    const unseen = pins().filter((link) => !runs.some((run) => run.link === link));
    this.mine.hidden = !unseen.length;
    setText(this.mine, `Show my pins (${pins().length})`);
    const losses = new Set(drawn.map(({ scene }) => scene.loss));
    const caution =
      losses.size > 1
        ? "These runs use different loss functions, so compare their scores, not their losses."
        : "";
    setText(this.status, this.estimate(header) || caution);
    const parts = new Set(drawn.map((run) => run.judgedOn));
    const where =
      parts.size > 1
        ? "validation set, or the test set if a run has none"
        : `${[...parts][0] ?? "test"} set`;
    const kinds = new Set(drawn.map(({ scene }) => (scene.classes.length ? "accuracy" : "R²")));
    const score = [...kinds].join(" or ") || "score";
    this.explain(meaningOf(drawn, header.raw), `Each card gives the ${score} on the ${where}.`);
    this.rawSwitch.hidden = !drawn.some((run) => run.arrays.left);
  }

  retheme() {
    if (this.answer) this.show(this.answer);
  }
}
