/** The carrier that takes requests to Python in a Web Worker. Those that come early wait for it. */

import { givingPictures } from "../lib/transport.js";

/** Its events are `change`, as `onChange`, and `print`, whose `data` a visitor's code printed. */
export class Python extends EventTarget {
  isReady = false;
  /** What is on its way: `{what, size, done}` in bytes, `{what, isStuck}` or `{doing, share}`. */
  loading = null;
  failure = null;
  #isStarted = false;
  #worker = null;
  #asked = new Map();
  #count = 0;

  /**
   * @param site where the files are, as nn_core/publishing/site.py describes them
   * @param {() => void} onChange called when any of the fields above, or `isAwaited`, changes
   */
  constructor(site, onChange) {
    super();
    this.site = site;
    this.addEventListener("change", onChange);
    this.ready = new Promise((resolve) => {
      this.becomeReady = resolve;
    });
  }

  /** Whether a request is waiting for Python to start. */
  get isAwaited() {
    return !this.isReady && this.#asked.size > 0;
  }

  /** Where the files are. A subclass that must ask for that can tell of its progress. */
  async locate(_onProgress) {
    return this.site;
  }

  /** Begin loading, or after a failure, begin again. */
  start() {
    if (this.#isStarted) return;
    [this.#isStarted, this.failure] = [true, null];
    this.locate((loading) => this.#hear({ loading }))
      .then((site) => site && this.#isStarted && !this.#worker && this.#launch(site))
      .catch(({ message }) => this.#hear({ failure: message }));
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  #launch(site) {
    const { root, loader, runtime, data } = site;
    this.site = site;
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = ({ message }) => this.#hear({ failure: message || "no connection" });
    this.#worker.postMessage({ site: { root, loader, runtime, data } });
    this.#changed();
  }

  /** End it, whatever it is doing. The next request starts it again. */
  stop() {
    this.#worker?.terminate();
    this.#worker = this.loading = null;
    this.#isStarted = this.isReady = false;
  }

  /** If it has started, start afresh. The requests that it has yet to answer wait for that. */
  restart() {
    if (!this.#isStarted) return;
    this.stop();
    this.start();
  }

  /** Answer waiting requests with null, so that they do not wait for another start. */
  giveUp(isDropped = () => true) {
    for (const [number, { parts, resolve }] of this.#asked) {
      if (isDropped(parts) && this.#asked.delete(number)) resolve(null);
    }
  }

  #hear({ number, bytes, printed, ...news }) {
    if (printed) return this.dispatchEvent(new MessageEvent("print", { data: printed }));
    if (bytes) {
      this.#asked.get(number)?.resolve(bytes);
      return this.#asked.delete(number);
    }
    Object.assign(this, news);
    if (news.failure) this.stop();
    else if (news.isReady) {
      this.loading = null;
      for (const [number, { request }] of this.#asked)
        this.#worker.postMessage({ number, request });
      this.becomeReady();
    }
    this.#changed();
  }

  /** As `connection.carry` in lib/transport.js. */
  carry = givingPictures((parts, signal) => this.#post(parts, signal));

  #post(parts, signal) {
    const [number, request] = [++this.#count, JSON.stringify(parts)];
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.#asked.set(number, { parts, request, resolve });
      signal?.addEventListener("abort", () => {
        if (this.#asked.delete(number) && this.isReady) this.#worker.postMessage({ number });
        reject(signal.reason);
        this.#changed();
      });
      if (this.isReady) this.#worker.postMessage({ number, request });
      else if (!this.failure) this.start();
      this.#changed();
    });
  }
}
