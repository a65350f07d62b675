/** Talks to the server: one request at a time, asked again if no reply comes. */

const RETRY_MS = 2000;

// Streamlit merges a click and a request made in the same instant, and then reruns only the
// fragment that asked. So requests wait a moment after anything is done to the page's own widgets.
const QUIET_MS = 60;
let usedAt = Number.NEGATIVE_INFINITY;
for (const type of ["pointerup", "click", "keydown", "keyup"]) {
  const note = ({ target }) => {
    if (!target.closest?.(".gn")) usedAt = performance.now();
  };
  document.addEventListener(type, note, true);
}

// A moved slider brings a new run, which comes sooner if the old one stops painting meanwhile.
const MAKE_WAY_MS = 300;
let slidAt = Number.NEGATIVE_INFINITY;
for (const type of ["pointerup", "keyup"]) {
  const note = ({ target }) => {
    if (target.closest?.("[data-testid=stSlider]")) slidAt = performance.now();
  };
  document.addEventListener(type, note, true);
}

export class Transport {
  /** @param {(event: string, value: object) => void} send */
  constructor(send) {
    this.send = send;
    this.askedAt = Number.NEGATIVE_INFINITY;
    this.heardAt = Number.NEGATIVE_INFINITY;
  }

  /** Whether a slider has just been moved, and the server has yet to answer. */
  get expecting() {
    return slidAt > this.heardAt && performance.now() < slidAt + MAKE_WAY_MS;
  }

  /** Ask for more, unless a request is still on its way. */
  need(request) {
    if (performance.now() < Math.max(this.askedAt + RETRY_MS, usedAt + QUIET_MS)) return;
    this.askedAt = performance.now();
    this.send("need", request);
  }

  /**
   * Before each paint, ask for whatever `request` returns, unless that is null.
   * Browsers do not paint a hidden tab, so one stops costing the server anything.
   * @returns {() => void} a function that stops it
   */
  keepAsking(request) {
    const tick = (now) => {
      animation = requestAnimationFrame(tick);
      const wanted = request(now);
      if (wanted !== null) this.need(wanted);
    };
    let animation = requestAnimationFrame(tick);
    return () => cancelAnimationFrame(animation);
  }

  /** Report something the user did. Requests wait for the reply, or they might replace it. */
  act(action) {
    this.askedAt = performance.now();
    this.send("action", action);
  }

  /** Note that a reply has come. */
  heard() {
    this.heardAt = performance.now();
    this.askedAt = Number.NEGATIVE_INFINITY;
  }
}
