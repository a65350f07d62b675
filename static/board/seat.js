/** Tells a student that they are in a room, takes their name if it is wanted, and lets them go. */

import { onAddress, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { onRemember } from "../lib/storage.js";
import { View } from "../lib/view.js";
import { changeSeat, classAddress, isAtHomework, onRoom, seat } from "./member.js";

const SHARED =
  "The board shows your network in this lesson. It counts your guess, and whether you met the challenge.";

export default class Seat extends View {
  constructor(root) {
    super(root);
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
    root.classList.add("gn-row", "gn-seat");
    this.toClass = el("a", { "data-page": "", "aria-live": "polite" });
    root.append(this.status, this.toClass, this.leave);
    const hear = (heard) => {
      this.heard = heard;
      this.show();
    };
    this.stops.push(onRoom(hear), ...[onRemember, onAddress].map((on) => on(() => this.show())));
  }

  show() {
    const [mine, { ended, problem, waiting, names, lesson, title }] = [seat(), this.heard];
    let text = names ? "In the room as" : "In the room, with no name";
    const wait = `${mine?.isNew ? "Looking" : "Waiting"} for room ${mine?.code}…`;
    if (lesson === undefined) text = waiting ? wait : "Joining…";
    setText(this.status, mine ? (problem ?? text) : (ended ?? ""));
    this.status.title = mine ? SHARED : "";
    this.toClass.hidden =
      !mine || !title || (parameters().get("lesson") === lesson && !isAtHomework());
    if (!this.toClass.hidden) this.toClass.href = classAddress(lesson);
    setText(this.toClass, `Your class is on “${title}”`);
    if (!mine || !names) this.name.remove();
    else if (!this.name.isConnected) this.status.after(this.name);
    this.leave.hidden = !mine;
    if (document.activeElement !== this.name) this.name.value = mine?.name ?? "";
  }
}
