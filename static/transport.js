/** Talks to the server: one request at a time, asked again if no reply comes. */

const RETRY_MS = 2000;

export class Transport {
  /** @param {(event: string, value: object) => void} send */
  constructor(send) {
    this.send = send;
    this.askedAt = Number.NEGATIVE_INFINITY;
  }

  /** Ask for more, unless a request is still on its way. */
  need(request) {
    if (performance.now() - this.askedAt < RETRY_MS) return;
    this.askedAt = performance.now();
    this.send("need", request);
  }

  /** Report something the user did. Requests wait for the reply, or they might replace it. */
  act(action) {
    this.askedAt = performance.now();
    this.send("action", action);
  }

  /** Note that a reply has come. */
  heard() {
    this.askedAt = Number.NEGATIVE_INFINITY;
  }
}
