/** Tells a student that they are in a room, takes their name if it is wanted, and lets them go. */

import { el, setText } from "../lib/dom.js";
import { onRemember } from "../lib/storage.js";
import { changeSeat, onRoom, seat } from "./member.js";

const SHARED = "The board shows your lesson's picture, and counts your guess and your challenge.";

export default class Seat {
  constructor(root) {
    this.status = el("span", { role: "status" });
    this.name = el("input", {
      "aria-label": "Your name, for the board",
      placeholder: "Your name, for the board",
      maxlength: 30,
      required: "",
      onchange: () => changeSeat({ name: this.name.value }),
    });
    const leave = () => changeSeat({ leaving: true });
    this.leave = el("button", { class: "gn-quiet", onclick: leave }, "Leave");
    root.classList.add("gn-seat");
    root.append(this.status, this.name, this.leave);
    const hear = (heard) => {
      this.heard = heard;
      this.show();
    };
    this.stops = [onRoom(hear), onRemember(() => this.show())];
  }

  show() {
    const [mine, { ended, problem, waiting, names, lesson }] = [seat(), this.heard];
    let text = names ? "In the room as" : "In the room, with no name";
    if (lesson === undefined) text = waiting ? `Waiting for room ${mine?.code}…` : "Joining…";
    setText(this.status, mine ? (problem ?? text) : (ended ?? ""));
    this.status.title = mine ? SHARED : "";
    this.name.hidden = !mine || !names;
    this.leave.hidden = !mine;
    if (document.activeElement !== this.name) this.name.value = mine?.name ?? "";
  }

  destroy() {
    for (const stop of this.stops) stop();
  }
}
