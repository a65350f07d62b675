/** Takes a student's code to the browser's Python, and nowhere else; and stops it when asked. */

import { link, pageOf, refollow } from "../lib/address.js";
import { connection } from "../lib/transport.js";
import { Part } from "../lib/view.js";
import { unpack } from "../lib/wire.js";
import { plainAnswer } from "../site/replay.js";
import { ServedPython } from "../site/served.js";
import { Waiting } from "../site/waiting.js";

const TRAINING_VIEWS = [
  ...["run", "preview", "landscape", "layers", "drawing", "filters"],
  ...["predictions", "try"],
];
const PING_MS = 1500;
const carriesCode = (request) => "code" in request || "source" in request;

export class Runner extends Part {
  /** Whether Python can take code. It stays so through a restart, when requests only wait. */
  isUsable = false;
  /** Whether Python has not been heard from for a while, as in an endless loop. */
  isStuck = false;
  /** What trains the network on screen: `{current, sources}`, or null for the built-in functions. */
  code = null;
  /** Whether that code raised an error in training. */
  hasFailed = false;
  #hasRun = false; // whether this Python has been given any code
  #checksBegun = new Set();
  #ping = null;

  /** @param {{onChange: Function, onPrint: Function, onError: Function}} listeners */
  constructor({ onChange, onPrint, onError }) {
    super();
    Object.assign(this, { onChange, onError });
    this.python = connection.python ?? this.#ownPython();
    this.listen(this.python, "change", () => this.#follow());
    this.listen(this.python, "print", ({ data }) => onPrint(data));
    const timer = setInterval(() => this.#watch(), PING_MS);
    connection.divert = (request, signal) => this.#divert(request, signal);
    this.stops.unshift(() => {
      clearInterval(timer);
      this.onChange = () => {};
      connection.divert = null;
      if (this.python === connection.python) this.release();
    });
  }

  /** The ordinary app has a Python in the browser only while this page is open. */
  #ownPython() {
    const waiting = new Waiting(() => python.start());
    const python = new ServedPython(() => {
      if (!waiting.element.isConnected)
        document.querySelector(".gn-tray")?.prepend(waiting.element);
      waiting.show(python);
    });
    this.stops.push(() => {
      python.stop();
      python.giveUp();
      waiting.element.remove();
    });
    return python;
  }

  start() {
    this.python.start();
    this.#follow();
  }

  #follow() {
    const { isReady, failure } = this.python;
    this.isUsable = isReady || (this.isUsable && !failure);
    if (failure) this.python.giveUp(carriesCode);
    this.onChange();
  }

  /** Train with other code, or with none. */
  train(code) {
    if (JSON.stringify(code) === JSON.stringify(this.code)) return;
    [this.code, this.hasFailed] = [code, false];
    refollow();
  }

  #divert(request, signal) {
    const isOurs = this.code && pageOf() === "Code" && TRAINING_VIEWS.includes(request.view);
    if (!isOurs) return null;
    return this.carry({ ...request, code: this.code }, signal).then((bytes) => {
      const { error } = unpack(bytes).header;
      if (error && !signal.aborted) this.onError(error);
      if (request.view === "run" && !signal.aborted && this.hasFailed !== Boolean(error)) {
        this.hasFailed = Boolean(error);
        this.onChange();
      }
      return bytes;
    });
  }

  /** As `connection.carry` in lib/transport.js. The answer says `isStopped` if it was dropped. */
  async carry(request, signal) {
    this.#hasRun ||= Boolean(this.code) || "source" in request;
    const bytes = this.python.failure ? null : await this.python.carry(request, signal);
    // Python cannot be relied on to give memory back.
    if (bytes && unpack(bytes).header.error?.isOutOfMemory) this.release({ trainsOn: true });
    return bytes ?? plainAnswer({ problem: "Your code was stopped.", isStopped: true });
  }

  /** Resolves to the answer's header. A check first waits its turn, so that Stop knows what looped. */
  async check(exercise, source, seed) {
    const request = { view: "check", exercise, source, seed, link: link() };
    const turn = unpack(await this.carry({ ...request, view: "keep" })).header;
    if (turn.isStopped) return turn;
    this.#checksBegun.add(request);
    const { header } = unpack(await this.carry(request));
    this.#checksBegun.delete(request);
    return header;
  }

  /** Whether Python is at work on a check, and so not on training. */
  get isChecking() {
    return this.#checksBegun.size > 0;
  }

  /** A request that is given up may still be looping, so only silence shows that Python is stuck. */
  async #watch() {
    if (!this.#hasRun || !this.python.isReady) return;
    if (this.#ping) return this.#setStuck(true);
    this.#ping = this.python.carry({ view: "keep" });
    await this.#ping;
    this.#ping = null;
    this.#setStuck(false);
  }

  #setStuck(isStuck) {
    if (isStuck === this.isStuck) return;
    this.isStuck = isStuck;
    this.onChange();
  }

  /** End whatever the student's code is doing, and start a Python that has never run any. */
  release({ trainsOn = false } = {}) {
    if (!this.#hasRun) return;
    [this.#hasRun, this.isStuck] = [trainsOn && Boolean(this.code), false];
    this.python.giveUp(trainsOn ? (request) => "source" in request : carriesCode);
    if (this.isUsable) this.python.restart();
  }
}
