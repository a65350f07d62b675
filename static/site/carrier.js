/** The site's carrier: an answer recorded when it was published, or else Python's. */

import { link } from "../lib/address.js";
import { unpack } from "../lib/wire.js";
import { fetchFile } from "./fetching.js";
import { replayPlace, replayRun } from "./replay.js";

const REPLAYS = { run: replayRun, place: replayPlace, lesson: replayPlace };

export class Carrier {
  #index = null;
  #fetched = new Map();

  /** @param site see nn_core/publishing/recordings.py for its `recordings` and `passive` */
  constructor(site, python) {
    Object.assign(this, { site, python });
  }

  /** Each recorded address's files, by its key. */
  async #readIndex() {
    const bytes = await fetchFile(new URL(this.site.recordings, this.site.root));
    const entries = JSON.parse(new TextDecoder().decode(bytes));
    return new Map(entries.flatMap(({ links, files }) => links.map((l) => [this.#key(l), files])));
  }

  /** The same for all links that differ only in order, or in what no answer depends on. */
  #key(text) {
    const parameters = new URLSearchParams(text);
    const isUsable = /^\d{0,5}$/.test(parameters.get("at") ?? ""); // or Python will have a note
    for (const name of isUsable ? this.site.passive : []) parameters.delete(name);
    parameters.sort();
    return String(parameters);
  }

  /** Resolves to null if there is no recording, or it is out of reach. */
  async #recorded(request) {
    const { view, link = "" } = request;
    this.#index ??= this.#readIndex().catch(() => {
      this.#index = null;
    });
    const file = (await this.#index)?.get(this.#key(link))?.[view];
    if (!file) return null;
    if (!this.#fetched.has(file)) {
      const url = new URL(`${this.site.recorded}${file}`, this.site.root);
      const forget = () => void this.#fetched.delete(file);
      this.#fetched.set(file, fetchFile(url).catch(forget));
      if (view === "run") this.#fetched.get(file).then(() => this.#prepare());
    }
    const bytes = await this.#fetched.get(file);
    return bytes ? (REPLAYS[view]?.(bytes, request, this.site.passive) ?? bytes) : null;
  }

  /** Have Python load the data on screen, so that the visitor's first change need not wait. */
  async #prepare() {
    await this.python.ready;
    this.python.carry({ view: "preview", link: link(), step: 1 });
  }

  /** As `connection.carry` in lib/transport.js. */
  async carry(request, signal) {
    const recorded = await this.#recorded(request);
    if (recorded) return recorded;
    signal?.throwIfAborted();
    if (request.view !== "run" || !/(^|&)set_/.test(request.link)) {
      return this.python.carry(request, signal);
    }
    // An edit may lead back to a recorded run, all of whose frames should come from one training.
    const own = new AbortController();
    signal.addEventListener("abort", () => own.abort());
    const placing = this.python.carry({ view: "place", link: request.link }, signal);
    const training = this.python.carry(request, own.signal);
    training.catch(() => {}); // it is given up in favour of a recording
    const { link: standard } = unpack(await placing).header;
    const known =
      standard === undefined ? null : await this.#recorded({ ...request, link: standard });
    if (known) own.abort();
    return known ?? training;
  }
}
