/** One class: its name, the button that adds to it, and its pictures as the network sees them. */

import { drawDigit } from "../../charts/tiles.js";
import { el, setText } from "../../lib/dom.js";
import { ARROWS } from "../../lib/keys.js";
import { SIDE } from "./album.js";
import { counted } from "./files.js";
import { inGrey } from "./shrink.js";

const ACTIONS = { camera: "Hold to record", drawing: "Add the drawing", files: "Choose files" };
const FIRST_STEPS = {
  camera: "Show an example to the camera, hold the button for two seconds, and move it a little.",
  drawing: "Draw an example, and then add it here.",
  files: "Drop pictures here, or choose them.",
};
const [OF_A_BURST, OF_THE_REST, ENOUGH] = [5, 13, 20]; // thumbnails shown at first, and pictures needed

function advice(groups, kind, size) {
  if (!size) return FIRST_STEPS[kind];
  if (groups.size === 1 && !groups.has(0))
    return "Record a second burst in a new pose, so that one can be kept for the test.";
  return size < ENOUGH ? `Aim for ${ENOUGH} or more, each a little different.` : "";
}

export class Row {
  #thumbnails = new Map(); // by picture
  #times = 1; // how many times as many thumbnails it shows as at first

  /** @param tell has `rename(text)`, `press()`, `hold()`, `letGo()` and `remove(things, words)` */
  constructor(tell) {
    this.tell = tell;
    this.name = el("input", {
      "aria-label": "Name of the class",
      onfocus: () => this.name.select(),
    });
    this.name.onchange = () => {
      this.name.value = tell.rename(this.name.value);
    };
    [this.size, this.advice] = [el("b"), el("span", { class: "gn-hint" })];
    this.action = el("button", { class: "gn-class-action" });
    this.#listenForHolds(this.action);
    const onclick = () => tell.remove([this.shown], `the class “${this.shown.name}”`);
    this.remove = el("button", { class: "gn-quiet", onclick }, "Remove");
    this.more = el("button", { class: "gn-quiet" }, "Show more");
    this.more.onclick = () => {
      this.#times *= 5;
      this.show(this.shown, this.kind, this.isColour);
    };
    this.strip = el("div", {
      class: "gn-thumbnails",
      role: "toolbar",
      onkeydown: (event) => this.#move(event),
    });
    const heading = el(
      "div",
      { class: "gn-row" },
      this.name,
      this.action,
      this.size,
      this.advice,
      this.remove,
    );
    this.element = el("li", { class: "gn-class" }, heading, this.strip);
  }

  #listenForHolds(button) {
    const { tell } = this;
    const onKey = (act) => (event) => {
      if (this.kind !== "camera" || ![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      if (!event.repeat) act();
    };
    Object.assign(button, {
      onpointerdown: ({ button: which, pointerId }) => {
        if (this.kind !== "camera" || which !== 0) return;
        button.setPointerCapture(pointerId);
        tell.hold();
      },
      onlostpointercapture: tell.letGo,
      onblur: tell.letGo,
      onkeydown: onKey(tell.hold),
      onkeyup: onKey(tell.letGo),
      oncontextmenu: (event) => event.preventDefault(), // which a long touch would open
      // A screen reader cannot hold a button: it only clicks.
      onclick: ({ detail }) => (this.kind !== "camera" || !detail) && tell.press(),
    });
  }

  get #buttons() {
    return [...this.strip.querySelectorAll("button")];
  }

  /** The thumbnails are one stop for Tab, and the arrow keys move among them. */
  #move(event) {
    const [across, down] = ARROWS[event.key] ?? [];
    if (across === undefined) return;
    event.preventDefault();
    this.#buttons[this.#buttons.indexOf(event.target) + across + down]?.focus();
  }

  #thumbnail(picture, known) {
    const onclick = () => this.tell.remove([picture], "a picture");
    const button = known.get(picture.id) ?? el("button", { title: "Remove this picture", onclick });
    if (!button.firstChild) {
      const canvas = button.appendChild(el("canvas", { width: SIDE, height: SIDE }));
      const [pixels, channels] = this.isColour ? [picture.pixels, 3] : [inGrey(picture.pixels), 1];
      drawDigit(canvas.getContext("2d"), 0, 0, SIDE, pixels, 0, { channels, isPictures: true });
    }
    this.#thumbnails.set(picture.id, button);
    return button;
  }

  #showGroups(groups, known) {
    const focused = this.#buttons.indexOf(document.activeElement);
    this.#thumbnails = new Map();
    const boxes = [...groups].reverse().flatMap(([burst, pictures]) => {
      const latest = pictures.slice(-this.#times * (burst ? OF_A_BURST : OF_THE_REST)).reverse();
      const thumbnails = latest.map((picture) => this.#thumbnail(picture, known));
      if (!burst) return thumbnails;
      const words = `burst ${burst}, of ${counted(pictures.length, "frame")}`;
      const onclick = () => this.tell.remove(pictures, words);
      const label = el(
        "button",
        { title: `Remove ${words}`, onclick },
        `Burst ${burst}\n${counted(pictures.length, "frame")}`,
      );
      return el("span", { class: "gn-burst" }, label, ...thumbnails);
    });
    const isAll = this.#thumbnails.size === this.shown.pictures.length;
    this.strip.replaceChildren(...boxes, ...(isAll ? [] : [this.more]));
    const buttons = this.#buttons;
    for (const button of buttons)
      button.tabIndex = button === buttons[0] || button === this.more ? 0 : -1;
    if (focused >= 0) (buttons[focused] ?? buttons.at(-1) ?? this.action).focus();
  }

  show(shown, kind, isColour, isRecording = false) {
    const { name, pictures } = shown;
    const known = isColour === this.isColour ? this.#thumbnails : new Map();
    Object.assign(this, { shown, kind, isColour });
    if (document.activeElement !== this.name) this.name.value = name;
    setText(this.action, isRecording ? "Recording…" : ACTIONS[kind]);
    this.action.ariaLabel = `${ACTIONS[kind]}: ${name}`;
    this.action.classList.toggle("gn-recording", isRecording);
    this.remove.ariaLabel = `Remove ${name}`;
    this.strip.ariaLabel = `Pictures of ${name}`;
    const groups = new Map();
    for (const picture of pictures) {
      if (!groups.has(picture.burst)) groups.set(picture.burst, []);
      groups.get(picture.burst).push(picture);
    }
    setText(this.size, pictures.length ? counted(pictures.length, "picture") : "");
    if (!isRecording) setText(this.advice, advice(groups, kind, pictures.length));
    const state = [isColour, this.#times, pictures.map(({ id }) => id)].join();
    if (state !== this.state) this.#showGroups(groups, known);
    this.state = state;
  }
}
