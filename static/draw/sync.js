/** A view's choices, kept in step with the server. The latest always gets there. */

import { Transport } from "../lib/transport.js";

export class Sync {
  /** @param {(event: string, value: object) => void} send */
  constructor(send) {
    this.transport = new Transport((_, request) => {
      this.sent = request.ticket;
      send("change", request);
    });
    this.timer = setInterval(() => this.flush(), 500);
  }

  /** Change some of the choices. */
  change(choices) {
    this.state = { ...this.state, ...choices };
    this.ticket++;
    this.flush();
  }

  /** Take in a reply. Its choices stand, unless newer ones have been made here meanwhile. */
  hear({ ticket, state }) {
    this.ticket ??= ticket;
    this.answered = ticket;
    if (ticket === this.sent) this.transport.heard();
    if (ticket === this.ticket) this.state = state;
    this.flush();
  }

  get waiting() {
    return this.answered !== this.ticket;
  }

  flush() {
    if (this.waiting) this.transport.need({ ticket: this.ticket, state: this.state });
  }

  stop() {
    clearInterval(this.timer);
  }
}
