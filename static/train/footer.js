/** Under the pictures: what is happening, how the run went once it has ended, and its recipe. */

import { addressOfPage, changed, edit, go, pageUrl, parameters, place } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { count, duration } from "../lib/format.js";
import { remembered } from "../lib/storage.js";
import { setLabel, setSentence } from "../lib/terms.js";
import { challengeLine } from "./challenge.js";

const PREVIEWS = {
  ready: (start) => `Let go, and it plays from ${start}.`,
  waiting: () => "Training with this value…",
  dropped: () => "The server is too busy for previews. Let go to run this value.",
};

export class Footer {
  constructor() {
    this.recipe = el("div", { class: "gn-recipe" });
    [this.title, this.text] = [el("b"), el("span")];
    this.verdict = el("p", { role: "status" }, this.title, this.text);
    const fix = () => {
      const own = changed(place()?.own ?? "", { threshold: null });
      go([this.fixed, own].filter(Boolean).join("&"));
    };
    this.fix = el("button", { class: "gn-primary", hidden: "", onclick: fix });
    this.next = el("a", { hidden: "", "data-page": "" }, "See its mistakes on the Draw page");
    this.lessons = el("a", { hidden: "", "data-page": "" }, "Next: try a lesson");
    this.keep = el("button", { hidden: "", onclick: () => edit({ set_keep: this.keeps }) });
    this.element = el(
      "div",
      { class: "gn-footer" },
      el(
        "div",
        { class: "gn-verdict" },
        this.verdict,
        this.fix,
        this.keep,
        this.next,
        this.lessons,
      ),
      this.recipe,
    );
  }

  /** @param {"" | "good" | "warns"} tone */
  say(tone, title, text, isPassing = false) {
    this.verdict.ariaLive = isPassing ? "off" : "polite"; // too quick for a screen reader
    this.verdict.dataset.tone = tone;
    setLabel(this.title, title && `${title}. `);
    setSentence(this.text, text);
  }

  showProblem({ title, text }) {
    this.fix.hidden = this.keep.hidden = this.next.hidden = this.lessons.hidden = true;
    this.say("warns", title, text);
  }

  showTraining({ trained, step }) {
    this.fix.hidden = this.keep.hidden = this.next.hidden = this.lessons.hidden = true;
    this.say("", "", `Training to step ${count(step)}: ${Math.floor((100 * trained) / step)}%`);
  }

  /** @param {string | null} previewing while a slider is held, how its preview stands */
  show(playback, options, allowed, previewing, isBehind) {
    const { scene, end, atEnd, target } = playback;
    setLabel(this.recipe, scene.line);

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
    const isHealthy = allowed.lessons && verdict?.tone === "good" && this.next.hidden;
    this.lessons.hidden = !isHealthy || Object.keys(remembered().lessons).length > 0;
    if (!this.lessons.hidden) this.lessons.href = addressOfPage("Lessons");
    // Without `model`, which would show an opened file's weights in place of this run's.
    const mistakes = changed(place()?.run ?? "", { model: null, view: "mistakes" });
    this.next.href = pageUrl("Draw", mistakes);

    // A goal that is only about the initial weights says nothing of how training went.
    const isChallenge = parameters().get("part") === "Challenge";
    const isChecked = atEnd && end.check && (!end.check.isOfStart || isChallenge || end.divergedAt);
    const start = options.from ? `step ${count(options.from)}` : "the start";
    const usual = options.measured.threshold?.usual; // only while the threshold is elsewhere
    const qualified = (title) => `${title ? `${title}, at` : "At"} threshold ${usual}`;
    const judge = (tone, title, text) => this.say(tone, usual ? qualified(title) : title, text);
    if (previewing) this.say("", `Showing ${scene.label}`, PREVIEWS[previewing](start));
    else if (!scene.rows[0]) this.showEmpty(allowed.paint);
    else if (options.from && options.from === options.at) {
      const how = "Move Learning rate or Lambda, and the run goes on from here with the new value.";
      this.say("", `Paused at step ${count(options.from)}`, how);
    } else if (isChecked) judge(...challengeLine(end, parameters(), isBehind));
    else if (verdict) judge(verdict.tone, verdict.title, verdict.text);
    else if (target !== null && playback.trained < playback.step) this.showTraining(playback);
    else {
      const wait =
        scene.seconds && !atEnd
          ? ` All ${count(scene.steps)} steps take about ${duration(scene.seconds)}, and run only while you watch.`
          : "";
      this.say("", "", playback.frames[playback.index].scores.says + wait, playback.playing);
    }
  }

  showEmpty(canPaint) {
    if (canPaint) this.say("", "Paint some points", "Pick a class, then click or drag.");
    else this.say("", "No points", "This link has no training points.");
  }
}
