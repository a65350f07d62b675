/** While a slider is held: the run of each of its values, at the step that was showing. */

import { changed, codeEdition } from "../lib/address.js";
import { Channel } from "../lib/transport.js";
import { frameOf } from "../lib/wire.js";
import { Playback } from "../running/playback.js";

const MOST_KEPT = 300;
const SLOW_RUNS = 3; // a drag does not wait for a stack that needs the time of more runs than this

export class Previews {
  constructor() {
    this.kept = new Map(); // a still, or null where the server had no time for one
    // Two at once: in a steady drag the older finishes, while the newer keeps up with the hand.
    this.lines = [0, 1].map(() => ({ channel: new Channel(), key: null, asked: 0 }));
    this.asked = 0;
    this.aloneMs = 1; // how long the last run took by itself
    this.together = new Channel(); // for all the values as one stack
    this.stop();
  }

  /**
   * Call before each paint while a slider is held.
   * @param held see lib/hold.js
   * @param {number | null} step null for the end
   * @returns {{still: Playback | undefined, state: "ready" | "waiting" | "dropped"}} the still is
   *   that of the value held, or until it comes, of the last one passed that has one
   */
  follow(held, link, step, look) {
    const keyOf = (value) => [held.family, held.edit, value, step, look, codeEdition()].join();
    const key = keyOf(held.stops[held.at]);
    if (held.at === held.from) this.passed = [];
    else if (this.passed.at(-1) !== key) this.passed.push(key);
    const still = this.passed.map((each) => this.kept.get(each)).findLast(Boolean);
    this.hasShown ||= Boolean(still);
    this.fetchNext(held, { view: "preview", link, step }, keyOf);
    if (held.at === held.from || this.kept.get(key)) return { still, state: "ready" };
    return { still, state: this.kept.has(key) ? "dropped" : "waiting" };
  }

  /** Whether a new value is trained by itself, ahead of the stack, which is slower than one run. */
  goesAlone(at) {
    const { share, ms, askedAt, hasHadTurn, isOver } = this.stack;
    if (isOver || this.isBusy || !this.hasShown) return true;
    const runsLeft = (ms * (1 - share)) / share / this.aloneMs;
    return hasHadTurn && runsLeft > (askedAt === at ? 1 : SLOW_RUNS);
  }

  fetchNext({ edit, stops, at, from }, request, keyOf) {
    const isNew = (place) =>
      place !== from &&
      !this.kept.has(keyOf(stops[place])) &&
      !this.lines.some((line) => line.key === keyOf(stops[place]));
    const ask = (line, place) => {
      this.together.cancel();
      this.stack.hasHadTurn = false;
      const link = changed(request.link, { [`set_${edit}`]: stops[place] });
      this.fetchOne(line, keyOf(stops[place]), { ...request, link });
    };
    const [older, newer] = [...this.lines].sort((a, b) => a.asked - b.asked);
    const { stack, together, isBusy } = this;
    if (isNew(at) && this.goesAlone(at)) return ask(older.key ? newer : older, at);
    if (isBusy || together.busy || older.key || newer.key) return;
    const lacking = [...stops.keys()].filter(isNew);
    if (!lacking.length) return;
    if (stack.isOver)
      return ask(older, lacking.sort((a, b) => Math.abs(a - at) - Math.abs(b - at))[0]);
    stack.askedAt = at;
    this.fetchStack({ ...request, slider: edit }, keyOf);
  }

  async fetchOne(line, key, request) {
    Object.assign(line, { key, asked: ++this.asked });
    const began = performance.now();
    const answer = await line.channel.askUntilDone(request);
    if (!answer) return;
    this.aloneMs = performance.now() - began;
    line.key = null;
    this.isBusy = !answer.header.scene;
    this.keep(key, this.isBusy ? null : Playback.still(answer));
  }

  /** One reply's worth. Python gives no values for a slider whose runs it cannot stack. */
  async fetchStack(request, keyOf) {
    const [{ stack }, began] = [this, performance.now()];
    const { header, arrays } = (await this.together.ask(request)) ?? {};
    stack.ms += performance.now() - began;
    if (!header) return;
    this.isBusy = Boolean(header.dropped);
    stack.share = header.share ?? stack.share;
    stack.isOver = !this.isBusy && header.share === undefined;
    stack.hasHadTurn = true;
    header.values?.forEach((own, at, { length }) => {
      const scene = { ...header.scene, ...own.scene };
      const pictures = { ...arrays, ...frameOf(arrays, at, length) };
      this.keep(keyOf(own.value), Playback.still({ header: { ...own, scene }, arrays: pictures }));
    });
  }

  keep(key, still) {
    this.kept.set(key, still);
    if (this.kept.size > MOST_KEPT) this.kept.delete(this.kept.keys().next().value);
  }

  /** The slider has been let go. */
  stop() {
    Object.assign(this, { passed: [], hasShown: false, isBusy: false });
    this.stack = { share: 0, ms: 0 };
    for (const [key, still] of this.kept) if (!still) this.kept.delete(key);
    this.together.cancel();
    for (const line of this.lines) {
      line.channel.cancel();
      line.key = null;
    }
  }
}
