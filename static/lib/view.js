/** What a view usually needs: a line for its requests, and an end to its work when it leaves. */

import { Channel } from "./transport.js";

export class View {
  channel = new Channel();
  /** Functions to call as it leaves the page, such as those that `onAddress` returns. */
  stops = [() => this.channel.cancel()];

  constructor(root) {
    this.root = root;
  }

  /** Take on a part, whose `stop()` is then called as the view leaves. */
  own(part) {
    this.stops.push(() => part.stop());
    return part;
  }

  destroy() {
    for (const stop of this.stops) stop();
  }
}
