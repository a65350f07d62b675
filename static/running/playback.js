/** The frames of one run, and the cursor that moves through them. */

import { frameOf, group } from "../lib/wire.js";

const LOW_SECONDS = 1; // with less than this in hand, ask for more
const FULL_SECONDS = 3;
const MOST_FRAMES = 48;

/** An answer's frames. Its arrays are those of the last `pictured` of them. */
function readFrames(frames, arrays, pictured = frames.length) {
  return frames.map((scores, index) => {
    const at = index - (frames.length - pictured);
    return { scores, ...(at >= 0 && frameOf(arrays, at, pictured)) };
  });
}

export class Playback {
  /** @param answer one that opens a run, with its scene */
  constructor({ header, arrays }) {
    this.run = header.run;
    this.film = header.film;
    this.scene = { ...header.scene, ...group(arrays, "scene") };
    this.stops = this.scene.stops;
    this.frames = [];
    /** A place in `frames`; the fraction is how far the picture has eased towards the next. */
    this.cursor = 0;
    this.target = null; // a frame to jump to once it has arrived
    this.playing = true;
  }

  /** A preview: the curves up to one step, and the pictures of that step alone. */
  static still(answer) {
    const still = new Playback(answer);
    still.frames = readFrames(answer.header.frames, answer.arrays, 1);
    still.seek(still.frames.length - 1);
    return Object.assign(still, { off: answer.header.off, divergedAt: answer.header.divergedAt });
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

  /** The step shown, or the one being made for. */
  get step() {
    return this.stops[this.target ?? this.index];
  }

  get atEnd() {
    return this.complete && this.index === this.frames.length - 1;
  }

  /** Take in an answer's frames, unless they would leave a gap. */
  receive({ header: { frames, first, end, trained }, arrays }) {
    Object.assign(this, { end, trained, divergedAt: end?.divergedAt });
    if (first <= this.frames.length) {
      this.frames.push(...readFrames(frames, arrays).slice(this.frames.length - first));
    }
    if (this.complete) this.stops = this.frames.map((frame) => frame.scores.step);
    if (this.target !== null) this.seek(this.target, this.playing);
  }

  /** Go to a frame, or as near to it as the frames so far allow, and pause or play on. */
  seek(index, playing = false) {
    const wanted = Math.max(0, Math.min(index, this.stops.length - 1));
    this.playing = playing;
    this.cursor = Math.max(0, Math.min(wanted, this.frames.length - 1));
    this.target = this.cursor < wanted ? wanted : null;
  }

  /** The same, to the first frame at or after a step. */
  seekStep(step, playing = false) {
    const index = this.stops.findIndex((stop) => stop >= step);
    this.seek(index < 0 ? this.stops.length : index, playing);
  }

  play() {
    this.seek(this.atEnd ? 0 : this.index, true);
  }

  advance(seconds, speed) {
    if (!this.playing || this.target !== null) return;
    this.cursor = Math.min(this.cursor + seconds * speed * this.scene.pace, this.frames.length - 1);
    if (this.atEnd) this.playing = false;
  }

  /** How many more frames to ask for now; 0 for none. */
  wanted(speed) {
    if (this.complete) return 0;
    const [ahead, pace] = [this.frames.length - 1 - this.cursor, this.scene.pace * speed];
    let want = Math.ceil(FULL_SECONDS * pace - ahead);
    if (this.target !== null) want = this.target - this.frames.length + 1;
    else if (ahead >= LOW_SECONDS * pace) return 0;
    return Math.max(1, Math.min(want, MOST_FRAMES));
  }
}
