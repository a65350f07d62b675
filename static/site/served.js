/** Python in the browser, with its files from the app. See nn_core/publishing/served.py. */

import { Channel, overHttp } from "../lib/transport.js";
import { Python } from "./python.js";

export class ServedPython extends Python {
  /** Whether the last failure was the server's, which could not prepare the files. */
  isRefused = false;
  #channel = new Channel(overHttp);

  constructor(onChange) {
    super(null, onChange);
  }

  async locate(onProgress) {
    const request = { view: "python", again: this.isRefused };
    const hear = ({ header: { doing, share } }) => doing && onProgress({ doing, share });
    const answer = await this.#channel.askUntilDone(request, hear);
    if (!answer) return null; // a later start has overtaken this one
    const { listing, needsApp, problem } = answer.header;
    Object.assign(this, { needsApp, isRefused: !listing });
    if (!listing) throw new Error(problem);
    return { ...listing, root: new URL("../../../api/python/", import.meta.url).href };
  }
}
