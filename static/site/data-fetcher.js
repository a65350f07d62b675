/** In the worker: fetches the files that nn_core/publishing/data.py lists. */

import { fetchFile } from "./fetching.js";

/** Puts files of data in Python's reach, each once, trying until it has come. */
export class DataFetcher {
  #fetched = new Map();
  #done = new Map(); // the bytes so far of each file that has been begun
  #awaited = new Map(); // by request, the file that it waits for
  #isStuck = false;

  constructor(python, folder, { root, data }) {
    Object.assign(this, { python, folder, root, data });
    python.FS.mkdirTree(folder);
  }

  /** Images come in parts. Progress is that of the whole set, less any parts that are not needed. */
  #report() {
    const counted = new Set();
    for (const name of this.#awaited.values()) {
      const set = `${name.split(".")[0]}.`;
      for (const other of this.#done.keys()) if (other.startsWith(set)) counted.add(other);
    }
    for (const name of counted) if (this.data[name].next) counted.add(this.data[name].next);
    const sum = (of) => [...counted].reduce((total, name) => total + (of(name) ?? 0), 0);
    const [size, done] = [sum((name) => this.data[name].size), sum((name) => this.#done.get(name))];
    postMessage({ loading: size ? { what: "data", size, done, isStuck: this.#isStuck } : null });
  }

  async #get(name) {
    const { url, next } = this.data[name];
    const onPiece = (bytes) => {
      this.#done.set(name, this.#done.get(name) + bytes);
      this.#isStuck = false;
      if (this.#awaited.size) this.#report();
    };
    for (;;) {
      this.#done.set(name, 0);
      const bytes = await fetchFile(new URL(url, this.root), onPiece).catch(() => null);
      if (bytes) {
        this.python.FS.writeFile(this.folder + name, bytes, { canOwn: true });
        return next && void this.#once(next);
      }
      this.#isStuck = true;
      this.#report();
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }

  #once(name) {
    if (!this.#fetched.has(name)) this.#fetched.set(name, this.#get(name));
    return this.#fetched.get(name);
  }

  /**
   * Resolves to whether the site has such a file.
   * @param {number} number of the request that waits, or 0 if the visitor need not be told
   */
  async fetch(path, number) {
    const name = path.slice(this.folder.length);
    if (!path.startsWith(this.folder) || !Object.hasOwn(this.data, name)) return false;
    const coming = this.#once(name);
    if (number) this.#awaited.set(number, name);
    this.#report();
    await coming;
    return true;
  }

  /** A request has been answered or cancelled. */
  forget(number) {
    if (this.#awaited.delete(number)) this.#report();
  }
}
