/**
 * The teacher's part in a room. The browser keeps the `board`: its secret, code and plan. It
 * reports the plan each time, so a server that has lost the room opens it again as it was.
 */

import { sharedAddress } from "../lib/address.js";
import { randomHex, remember, remembered } from "../lib/storage.js";
import { Channel } from "../lib/transport.js";

const POLL_MS = 250;
const FRAGMENT = "#teacher=";

/** The secret of a teacher's link, which at once leaves the address, as that may be projected. */
export function takeSecret() {
  if (!location.hash.startsWith(FRAGMENT)) return null;
  const secret = location.hash.slice(FRAGMENT.length);
  history.replaceState(null, "", location.pathname + location.search);
  return secret;
}

export class Leader {
  /**
   * @param {() => object} asks more parts for each request
   * @param {(answer: object) => void} hear
   */
  constructor(asks, hear) {
    Object.assign(this, { asks, hear, channel: new Channel() });
  }

  /** `{secret, code, plan}`, or null if this browser leads no room. */
  get room() {
    const { board } = remembered();
    return board?.code && board.plan ? board : null;
  }

  /** The link that leads this room from another device. A fragment reaches no server's log. */
  get link() {
    return sharedAddress("Teach", "part=board") + FRAGMENT + this.room.secret;
  }

  /** Open a room with these choices; or, given its secret, lead one that is open. */
  async open(choices, secret = randomHex(32)) {
    clearTimeout(this.timer);
    const answer = await this.channel.ask({ view: "board-code", secret });
    if (!answer) return;
    const { code, problem } = answer.header;
    this.refusal = problem; // the room that this browser already leads goes on
    if (problem) return this.report();
    if (code !== this.room?.code) remember({ board: { secret, code, plan: { revision: 0 } } });
    if (choices) this.decide(choices);
    else this.report();
  }

  /** Change the plan. Naming a `lesson` sends everyone there, with the guesses hidden again. */
  decide(changes) {
    const { room } = this;
    if (!room) return;
    this.refusal = null;
    // By the clock, so that a decision also outranks any that this browser has not heard of.
    const revision = Math.max(room.plan.revision + 1, Date.now());
    const move = changes.lesson && { moved: revision, revealed: false };
    remember({ board: { ...room, plan: { ...room.plan, ...move, ...changes, revision } } });
    this.report();
  }

  /** Report now, and from now on. */
  async report() {
    this.stop();
    if (!this.room) return this.hear({ header: {} });
    const { secret, code, plan } = this.room;
    const request = { ...plan, ...this.asks(), view: "board", secret, room: code };
    const answer = await this.channel.ask(request);
    if (!answer) return;
    this.timer = setTimeout(() => this.report(), POLL_MS);
    const [{ room }, standing] = [this, answer.header.plan];
    if (room?.code !== code || room.plan.revision !== plan.revision) return; // by another tab
    if (standing?.closed) this.stop();
    if (standing && JSON.stringify(standing) !== JSON.stringify(plan)) {
      remember({ board: { ...room, plan: standing } });
    }
    if (standing?.closed) remember({ board: null });
    this.hear(answer);
  }

  stop() {
    clearTimeout(this.timer);
    this.channel.cancel();
  }
}
