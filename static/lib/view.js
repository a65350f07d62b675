/** What views and their parts usually need: a line for requests, and an end to their work. */

import { redrawSurfaces } from "./dom.js";
import { Channel } from "./transport.js";

export class Part {
  channel = new Channel();
  /** Functions to call as it leaves the page, such as those that `onAddress` returns. */
  stops = [() => this.channel.cancel()];

  /** Take on another part, which then stops when this one does. */
  own(part) {
    this.stops.push(() => part.stop());
    return part;
  }

  /** Listen to something that outlasts this part, until it stops. */
  listen(target, type, listener, options) {
    target.addEventListener(type, listener, options);
    this.stops.push(() => target.removeEventListener(type, listener, options));
  }

  stop() {
    for (const stop of this.stops) stop();
  }
}

/** A part that mount.js can put on a page. */
export class View extends Part {
  constructor(root) {
    super();
    this.root = root;
  }

  retheme() {
    redrawSurfaces(this.root);
  }

  destroy() {
    this.stop();
  }
}
