/** Keeps a playback in step with the address, and supplied with frames. */

import { link, pageOf, parameters } from "../lib/address.js";
import { Part } from "../lib/view.js";
import { Playback } from "./playback.js";

/** The run, step and picture that were last drawn, for the next page and for a room's board. */
export const lastShown = {};

export class Feed extends Part {
  /** @param {(before: Playback | undefined) => void} onNews called after each answer */
  constructor(onNews) {
    super();
    this.onNews = onNews;
    this.problem = null;
  }

  /** Ask what the address now shows. Until the answer comes, the playback may be out of date. */
  follow() {
    this.isBehind = true;
    // Without an edit in the address, as after a pause, the run is most likely the same.
    this.isChanging = [...parameters().keys()].some((name) => name.startsWith("set_"));
    this.ask(0);
  }

  /** Call before each paint. Browsers do not paint a hidden tab, so one costs the server nothing. */
  supply(speed) {
    const want = !this.channel.busy && !this.problem && this.playback?.wanted(speed);
    if (want) this.ask(want);
  }

  async ask(want) {
    const [before, here] = [this.playback, parameters()];
    // The player may outlast a move to the next lesson, whose run would give its answer away.
    const isQuestion = here.has("lesson") && !here.has("guess");
    if (isQuestion && pageOf() === "Lessons") return this.channel.cancel();
    const held = { film: before?.film, have: before?.have, want };
    const answer = await this.channel.ask({ view: "run", link: link(), ...held });
    if (!answer) return;
    const { problem, queued, scene, options } = answer.header;
    this.problem = problem ? { title: queued ? "Waiting" : "No run", text: problem } : null;
    if (queued) {
      this.ask(want);
      return this.onNews(before);
    }
    if (!problem) {
      if (scene) this.playback = new Playback(answer);
      this.playback.receive(answer);
      if (this.isBehind) this.place(before, options);
      this.options = options;
    }
    this.isBehind = this.isChanging = false;
    this.onNews(before);
  }

  /** Put the cursor where the address, or the way that the visitor came, says. */
  place(before, { at, from }) {
    const { playback, goesOnFrom } = this;
    const isNew = playback.run !== before?.run;
    this.goesOnFrom = null;
    if (at !== null) {
      // While the timeline is dragged, the cursor is ahead of the address.
      if (playback !== before || !this.isScrubbing) playback.seekStep(at);
    } else if (!isNew) {
      if (playback !== before) playback.seekStep(before.step, before.playing);
      else if (!playback.playing && !this.isEnding()) playback.play();
    } else if (globalThis.matchMedia?.("(prefers-reduced-motion: reduce)").matches) {
      playback.seek(Number.POSITIVE_INFINITY); // straight to the result
    } else if (!before && lastShown.run === playback.run) {
      playback.seekStep(lastShown.step, true); // back from another page
    } else if (from ?? goesOnFrom) {
      playback.seekStep(goesOnFrom ?? from, true);
    }
  }

  /** Whether the cursor is at the end or being dragged: the two stops that no address records. */
  isEnding() {
    return this.isScrubbing || this.playback.step === this.playback.stops.at(-1);
  }

  /** The `at` that the address should have: the step, if the run is paused short of its end. */
  get pausedAt() {
    const { playing, step, stops } = this.playback;
    return playing || step === stops.at(-1) ? null : step;
  }
}
