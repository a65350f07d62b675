/** The frames of one run, and the cursor that moves through them. */

import { part } from "./wire.js";

const LOW_SECONDS = 1; // with less than this in hand, ask for more
const FULL_SECONDS = 3;
const MOST_FRAMES = 48;

/** The run and step that the player last drew, for the page that the visitor opens next. */
export const lastShown = {};

export class Playback {
  /** With `earlier`, the run that this one branches from, its frames up to `step` carry over. */
  constructor(run, scene, earlier, step) {
    this.run = run;
    this.scene = scene;
    this.frames = earlier?.frames.filter((frame) => frame.scores.step <= step) ?? [];
    const kept = this.frames.map((frame) => frame.scores.step);
    this.stops = [...kept, ...scene.stops.filter((stop) => stop > this.have)];
    /** A place in `frames`; the fraction is how far the picture has eased towards the next. */
    this.cursor = Math.min(earlier?.cursor ?? 0, Math.max(kept.length - 1, 0));
    this.target = null; // a frame to jump to once it has arrived
    this.playing = true;
  }

  /** The last step held. */
  get have() {
    return this.frames.at(-1)?.scores.step ?? -1;
  }

  get complete() {
    return Boolean(this.end) && this.have >= this.end.final.step;
  }

  get index() {
    return Math.floor(this.cursor);
  }

  get atEnd() {
    return this.complete && this.index === this.frames.length - 1;
  }

  /** Take in a message's frames. One that would leave a gap is dropped, to be asked for again. */
  receive({ frames, after, end }, arrays) {
    if (end) this.end = end;
    if (after <= this.have) {
      const names = Object.keys(arrays).filter((name) => !name.includes("."));
      frames.forEach((scores, index) => {
        const own = names.map((name) => [name, part(arrays[name], index, frames.length)]);
        if (scores.step > this.have) this.frames.push({ scores, ...Object.fromEntries(own) });
      });
    }
    if (this.complete) this.stops = this.frames.map((frame) => frame.scores.step);
    if (this.target !== null) this.seek(this.target);
  }

  /** Pause at a frame, going as near to it as the frames so far allow. */
  seek(index) {
    const wanted = Math.max(0, Math.min(index, this.stops.length - 1));
    this.playing = false;
    this.cursor = Math.max(0, Math.min(wanted, this.frames.length - 1));
    this.target = this.cursor < wanted ? wanted : null;
  }

  play() {
    if (this.atEnd) this.cursor = 0;
    this.target = null;
    this.playing = true;
  }

  advance(seconds, speed) {
    if (!this.playing || !this.frames.length) return;
    this.cursor = Math.min(this.cursor + seconds * speed * this.scene.pace, this.frames.length - 1);
    if (this.atEnd) this.playing = false;
  }

  /** What to ask the server for now, or null. */
  request(speed) {
    if (this.complete) return null;
    const [ahead, pace] = [this.frames.length - 1 - this.cursor, this.scene.pace * speed];
    let want = Math.ceil(FULL_SECONDS * pace - ahead);
    if (this.target !== null) want = this.target - this.frames.length + 1;
    else if (ahead >= LOW_SECONDS * pace) return null;
    return { run: this.run, have: this.have, want: Math.max(1, Math.min(want, MOST_FRAMES)) };
  }
}
