/** Carries a view's requests to nn_core.live, and brings back the answers that are still wanted. */

import { offerRetry } from "./failure.js";
import { remembered } from "./storage.js";
import { unpack } from "./wire.js";

const LONGEST_PAUSE_MS = 2000;

let isServerLost = false; // an answer from the browser's own Python says nothing of the server

async function post(request, signal) {
  // By this, a proxy sends all of a room's requests to one replica: see deploy/nginx.conf.
  const route = request.room ? `?in_room=${encodeURIComponent(request.room)}` : "";
  const response = await fetch(new URL(`../../../api/view${route}`, import.meta.url), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...request, token: remembered().token }),
    referrerPolicy: "no-referrer", // an address with a painting in it is long
    signal,
  });
  if (response.headers.get("Content-Type") !== "application/x-glassnet") {
    throw new Error(`status ${response.status}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** A carrier to one Python, made to give that Python any of the visitor's pictures that it lacks. */
export function givingPictures(carry) {
  let giver; // loaded only when it is needed
  async function supplied(request, signal) {
    const bytes = await carry(request, signal);
    if (!bytes || !unpack(bytes).header.lacking) return bytes;
    const { Giver } = await import(new URL("giving.js", import.meta.url));
    giver ??= new Giver(carry);
    return giver.mend(bytes, () => carry(request, signal));
  }
  return (request, signal) => (/pictures/.test(request.link) ? supplied : carry)(request, signal);
}

/** Over HTTP, to the route beside this file's folder. It throws if the server is out of reach. */
export const overHttp = givingPictures(async (request, signal) => {
  try {
    const bytes = await post(request, signal);
    isServerLost = false;
    return bytes;
  } catch (error) {
    isServerLost ||= !signal?.aborted;
    throw error;
  }
});

/**
 * `carry(request, signal)` resolves to an answer's bytes; replace it to use another carrier.
 * `onReach(isReached)` is told how each attempt went. `python` is the browser's own, if the carrier
 * has one. A page may set `divert`, a carrier that comes first, and returns null to pass a request on.
 */
export const connection = { carry: overHttp, onReach() {}, python: null, divert: null };

const usualCarrier = (...asked) => connection.divert?.(...asked) ?? connection.carry(...asked);

/** One line of requests, on which only the latest counts. */
export class Channel {
  number = 0;
  #current = null;
  #dismissed = null; // the view and link whose failure the visitor has dismissed

  /** @param carry its own carrier, if it is not to use that of `connection` */
  constructor(carry = usualCarrier) {
    this.carry = carry;
  }

  /** Whether a request is on its way. */
  get busy() {
    return this.#current !== null;
  }

  /**
   * Ask, and go on asking while the server is out of reach: any request can safely be repeated.
   * If the server fails, the request is made again when the visitor says so. If they dismiss the
   * failure, it is the answer's `problem`, and a view that polls does not bring the banner back.
   * @returns {Promise<{header: object, arrays: object} | null>} null if overtaken or cancelled
   */
  async ask(request) {
    this.cancel();
    const { number } = this;
    this.#current = new AbortController();
    const { signal } = this.#current;
    for (let pause = 250; number === this.number; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const bytes = await this.carry({ ...request, number }, signal).catch(() => null);
      if (number !== this.number) break;
      connection.onReach(bytes !== null && !isServerLost);
      if (!bytes) {
        await new Promise((resolve) => setTimeout(resolve, pause));
        continue;
      }
      const answer = unpack(bytes);
      const { failed, problem } = answer.header;
      const subject = `${request.view} ${request.link}`;
      if (failed && subject !== this.#dismissed) {
        if ((await offerRetry(problem, signal)) || signal.aborted) continue;
      }
      this.#dismissed = failed ? subject : null;
      this.#current = null;
      return answer;
    }
    return null;
  }

  /** Ask until the work is done: until an answer has no `share`, and is not `isWorking`. */
  async askUntilDone(request, hear = () => {}) {
    for (;;) {
      const answer = await this.ask(request);
      if (answer) hear(answer);
      if (answer?.header.share === undefined && !answer?.header.isWorking) return answer;
    }
  }

  /** Drop the request on its way, which also stops the server's work on it. */
  cancel() {
    this.number++;
    this.#current?.abort();
    this.#current = null;
  }
}
