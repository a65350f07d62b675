/** Which run a made lesson's number question is about, when the lesson is homework. */

import { el, setText } from "../lib/dom.js";

const USUAL =
  "In homework, each student also gives the training loss of the lesson's run, at a step of their " +
  "own. If that run learns nothing, everyone's number is alike. You can set the controls to " +
  "another run that does not meet the goal, and ask about that one.";
const OWN = "This lesson has a number question of its own. You can remove it under Hand out.";

export class NumberRun {
  constructor(draft) {
    Object.assign(this, { draft, words: el("p", { class: "gn-hint", role: "status" }) });
    const onclick = () => draft.set({ number: { ask: "loss_at_step", settings: this.changes } });
    this.button = el("button", { onclick }, "Ask about the run on screen");
    const summary = el("summary", {}, "The number question in homework");
    this.element = el("details", {}, summary, this.words, this.button);
  }

  show({ changes = {}, verdicts = {} }) {
    this.changes = changes;
    const asked = this.draft.get("number");
    setText(this.words, asked ? OWN : USUAL);
    const isAsked = JSON.stringify(changes) === JSON.stringify(asked?.settings ?? {});
    this.button.disabled = isAsked || verdicts.shown?.met !== false;
  }
}
