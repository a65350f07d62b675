/** While a slider is held: the run of each value that it passes, at the step that was showing. */

import { changed } from "../lib/address.js";
import { Channel } from "../lib/transport.js";
import { Playback } from "../running/playback.js";

const MOST_KEPT = 300;

export class Previews {
  constructor() {
    this.kept = new Map(); // a still, or null where the server had no time for one
    // Two at once: in a steady drag the older finishes, while the newer keeps up with the hand.
    this.lines = [0, 1].map(() => ({ channel: new Channel(), key: null, asked: 0 }));
    this.asked = 0;
  }

  /**
   * Call before each paint while a slider is held.
   * @param held see lib/hold.js
   * @param {number | null} step null for the end
   * @returns {{still: Playback | undefined, state: "ready" | "waiting" | "dropped"}} the still is
   *   that of the value held, or until it comes, of the last one passed that has one
   */
  follow(held, link, step, look) {
    const keyAt = (at) => [held.family, held.edit, held.stops[at], step, look].join();
    const ask = (line, at) => {
      const edited = changed(link, { [`set_${held.edit}`]: held.stops[at] });
      this.fetch(line, keyAt(at), { view: "preview", link: edited, step });
    };
    const isNew = (at) =>
      at in held.stops &&
      at !== held.from &&
      !this.kept.has(keyAt(at)) &&
      !this.lines.some((line) => line.key === keyAt(at));
    const [older, newer] = [...this.lines].sort((a, b) => a.asked - b.asked);
    if (isNew(held.at)) ask(older.key ? newer : older, held.at);
    else if (!older.key && !newer.key) {
      const next = [1, -1, 2, -2].map((by) => held.at + by).find(isNew);
      if (next !== undefined) ask(older, next); // the hand is likely to go there
    }

    const key = keyAt(held.at);
    if (held.at === held.from) this.passed = [];
    else if (this.passed?.at(-1) !== key) this.passed = [...(this.passed ?? []), key];
    const still = this.passed.map((each) => this.kept.get(each)).findLast(Boolean);
    if (held.at === held.from || this.kept.get(key)) return { still, state: "ready" };
    return { still, state: this.kept.has(key) ? "dropped" : "waiting" };
  }

  async fetch(line, key, request) {
    Object.assign(line, { key, asked: ++this.asked });
    const answer = await line.channel.askUntilDone(request);
    if (!answer) return;
    line.key = null;
    this.kept.set(key, answer.header.scene ? Playback.still(answer) : null);
    if (this.kept.size > MOST_KEPT) this.kept.delete(this.kept.keys().next().value);
  }

  /** The slider has been let go. */
  stop() {
    this.passed = [];
    for (const [key, still] of this.kept) if (!still) this.kept.delete(key);
    for (const line of this.lines) {
      line.channel.cancel();
      line.key = null;
    }
  }
}
