/** The button that pins the run in the address, and counts the pins. */

import { isSettled, onPlace, place } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { MOST_PINS, pin, pins } from "../lib/pinned.js";
import { onRemember } from "../lib/storage.js";
import { View } from "../lib/view.js";

export default class PinButton extends View {
  constructor(root, { label }) {
    super(root);
    const title = `The last ${MOST_PINS} pins are kept, in this browser`;
    const button = el("button", { class: "gn-pin", title, onclick: () => press() });
    let pressed = false;
    const show = () => {
      if (pressed && isSettled()) {
        pressed = false;
        pin(place().recipe);
      }
      setText(button, pins().length ? `${label} (${pins().length})` : label);
      button.dataset.pinned = isSettled() && pins().includes(place().recipe);
    };
    // Just after a slider has moved, the run to pin is the one that Python is about to name.
    const press = () => {
      pressed = true;
      show();
    };
    root.append(button);
    this.stops.push(onPlace(show), onRemember(show));
    show();
  }
}
