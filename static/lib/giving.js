/** Sends albums of pictures to Python, in pieces. See nn_core/live/running/own_pictures.py. */

import { albumOf } from "./albums.js";
import { randomHex } from "./storage.js";
import { unpack } from "./wire.js";

const PIECE_BYTES = 270_000; // in base 64, this fits in one request
const MOST_ROUNDS = 6; // Python holds six albums, so giving one can push out another that is needed

/** Bytes as a text of one character each. */
export function asText(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + 8192));
  }
  return text;
}

/** Resolves to the last answer of `ask(request)`: it has the album's `digest`, or a `problem`. */
export async function give(bytes, ask) {
  const [batch, count] = [randomHex(16), Math.ceil(bytes.length / PIECE_BYTES)];
  for (let at = 0; ; at++) {
    const piece = btoa(asText(bytes.subarray(at * PIECE_BYTES, (at + 1) * PIECE_BYTES)));
    const answer = await ask({ view: "give-pictures", batch, piece, at, count });
    if (!answer || answer.header.problem || at === count - 1) return answer;
  }
}

/** Gives one Python the albums that it lacks, as after a restart. */
export class Giver {
  #giving = new Map(); // by digest, as several views miss an album at once

  constructor(carry) {
    this.ask = async (request) => {
      const bytes = await carry(request);
      return bytes && { ...unpack(bytes), bytes };
    };
  }

  /** Resolves to nothing if this browser lacks the album too. */
  #give(digest) {
    if (!this.#giving.has(digest)) {
      const giving = albumOf(digest).then((bytes) => bytes && give(bytes, this.ask));
      const forget = () => this.#giving.delete(digest);
      this.#giving.set(digest, giving.finally(forget));
    }
    return this.#giving.get(digest);
  }

  /** Give what an answer's `bytes` say is lacking, and resolve to the answer of asking `again`. */
  async mend(bytes, again, rounds = MOST_ROUNDS) {
    let hasGiven = false;
    for (const digest of (bytes && rounds && unpack(bytes).header.lacking) || []) {
      const answer = await this.#give(digest);
      if (answer?.header.problem && !answer.header.gone) return answer.bytes;
      hasGiven ||= Boolean(answer);
    }
    return hasGiven ? this.mend(await again(), again, rounds - 1) : bytes;
  }
}
