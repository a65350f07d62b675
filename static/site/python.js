/** The carrier that takes requests to Python in a Web Worker. Those that come early wait for it. */

export class Python {
  isReady = false;
  /** What is on its way: `{what, size, done}` in bytes, or `{what, isStuck}`. */
  loading = null;
  failure = null;
  #worker = null;
  #asked = new Map();
  #count = 0;

  /**
   * @param site where the files are, as nn_core/publishing/site.py describes them
   * @param {() => void} onChange called when any of the fields above, or `isAwaited`, changes
   */
  constructor(site, onChange) {
    Object.assign(this, { site, onChange });
    this.ready = new Promise((resolve) => {
      this.becomeReady = resolve;
    });
  }

  /** Whether a request is waiting for Python to start. */
  get isAwaited() {
    return !this.isReady && this.#asked.size > 0;
  }

  /** Begin loading, or after a failure, begin again. */
  start() {
    if (this.#worker) return;
    this.failure = null;
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = ({ message }) => this.#hear({ failure: message ?? "no connection" });
    const { root, loader, runtime, data } = this.site;
    this.#worker.postMessage({ site: { root, loader, runtime, data } });
    this.onChange();
  }

  #hear({ number, bytes, ...news }) {
    if (bytes) {
      this.#asked.get(number)?.resolve(bytes);
      return this.#asked.delete(number);
    }
    Object.assign(this, news);
    if (news.failure) {
      this.#worker?.terminate();
      this.#worker = this.loading = null;
      this.isReady = false;
    } else if (news.isReady) {
      this.loading = null;
      for (const [number, { request }] of this.#asked)
        this.#worker.postMessage({ number, request });
      this.becomeReady();
    }
    this.onChange();
  }

  /** As `connection.carry` in lib/transport.js. */
  carry(parts, signal) {
    const [number, request] = [++this.#count, JSON.stringify(parts)];
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.#asked.set(number, { request, resolve });
      signal?.addEventListener("abort", () => {
        if (this.#asked.delete(number) && this.isReady) this.#worker.postMessage({ number });
        reject(signal.reason);
        this.onChange();
      });
      if (this.isReady) this.#worker.postMessage({ number, request });
      else if (!this.failure) this.start();
      this.onChange();
    });
  }
}
