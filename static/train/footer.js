/** Under the pictures: the recipe, and how the run went, once playback has got to its end. */

import { changed, edit, go, parameters, place } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { count, duration } from "../lib/format.js";
import { challengeLine } from "./challenge.js";

const PREVIEWS = {
  ready: (start) => `Let go, and it plays from ${start}.`,
  waiting: () => "Training with this value…",
  dropped: () => "The server is too busy for previews. Let go to run this value.",
};

export class Footer {
  constructor() {
    this.recipe = el("span");
    this.defaults = el("button", { class: "gn-quiet", onclick: () => edit({ set_defaults: 1 }) });
    this.verdict = el("p", { role: "status" });
    const fix = () => go([this.fixed, place()?.own].filter(Boolean).join("&"));
    this.fix = el("button", { class: "gn-primary", hidden: "", onclick: fix });
    this.next = el("a", { hidden: "", "data-page": "" }, "See its mistakes");
    this.keep = el("button", { hidden: "", onclick: () => edit({ set_keep: this.keeps }) });
    this.defaults.hidden = true;
    this.element = el(
      "div",
      { class: "gn-footer" },
      el("div", { class: "gn-verdict" }, this.verdict, this.fix, this.keep, this.next),
      el("div", { class: "gn-recipe" }, this.recipe, this.defaults),
    );
  }

  /** @param {"" | "good" | "warns"} tone */
  say(tone, title, text) {
    if (this.said === title + text) return; // or a screen reader would repeat it
    this.said = title + text;
    this.verdict.dataset.tone = tone;
    this.verdict.replaceChildren(title ? el("b", {}, `${title}. `) : "", text);
  }

  showProblem({ title, text }) {
    this.fix.hidden = this.keep.hidden = this.next.hidden = true;
    this.say("warns", title, text);
  }

  showTraining({ trained, step }) {
    this.fix.hidden = this.keep.hidden = this.next.hidden = true;
    this.say("", "", `Training to step ${count(step)}: ${Math.floor((100 * trained) / step)}%`);
  }

  /** @param {string | null} previewing while a slider is held, how its preview stands */
  show(playback, options, allowed, previewing, isBehind) {
    const { scene, end, atEnd, target } = playback;
    setText(this.recipe, scene.line + (scene.preset ? ` · preset ${scene.preset}` : ""));
    this.defaults.hidden = !(allowed.tools && options.defaults);
    setText(this.defaults, `Use the defaults for ${options.defaults}`);

    const verdict = atEnd && !previewing ? end.verdict : undefined;
    this.fix.hidden = !(allowed.fix && verdict?.link);
    this.fixed = verdict?.link;
    setText(this.fix, verdict?.advice ?? "");
    const best = atEnd && !previewing && end.best;
    this.keep.hidden = !(best && best.step < scene.steps && (allowed.fix || best.inLesson));
    this.keeps = best?.isKept ? "last" : "best";
    setText(this.keep, `Keep the ${this.keeps} step`);
    const hasMistakes = verdict && scene.readsDigits && !end.divergedAt && !scene.sealed;
    this.next.hidden = !(allowed.mistakes && hasMistakes);
    // Without `model`, which would show an opened file's weights in place of this run's.
    const mistakes = changed(place()?.run ?? "", { model: null, view: "mistakes" });
    this.next.href = new URL(`Draw?${mistakes}`, document.baseURI);

    const start = options.from ? `step ${count(options.from)}` : "the start";
    if (previewing) this.say("", `Showing ${scene.label}`, PREVIEWS[previewing](start));
    else if (!scene.rows[0]) this.showEmpty(allowed.paint);
    else if (options.from && options.from === options.at) {
      const how = "Move Learning rate or Lambda, and the run goes on from here with the new value.";
      this.say("", `Paused at step ${count(options.from)}`, how);
    } else if (atEnd && end.check) this.say(...challengeLine(end, parameters(), isBehind));
    else if (verdict) this.say(verdict.tone, verdict.title, verdict.text);
    else if (target !== null && playback.trained < playback.step) this.showTraining(playback);
    else if (scene.seconds) {
      const time = `All ${count(scene.steps)} steps take about ${duration(scene.seconds)}.`;
      this.say("", "A long run", `${time} It trains only while you watch.`);
    } else {
      const check = scene.rows[2]
        ? "Tune on validation; reveal the test once, at the end."
        : "Test examples check it.";
      this.say("", "", `The network learns from the training examples only. ${check}`);
    }
  }

  showEmpty(canPaint) {
    if (canPaint) this.say("", "Paint some points", "Pick a class, then click or drag.");
    else this.say("", "No points", "This link has no training points.");
  }
}
