/** Where new pictures come from: the camera, a drawing pad or files. See source.css. */

import { el, setText, Tabs } from "../../lib/dom.js";
import { loadSheet } from "../../lib/mount.js";
import { Pad, trace } from "../../lib/pad.js";
import { Part } from "../../lib/view.js";
import { shrunk, shrunkFrame } from "./shrink.js";

const KINDS = { camera: "Camera", drawing: "Draw", files: "Files" };
const PAD = { side: 240, pen: 13, mostStrokes: 200, mostPoints: 20_000, ink: "#000" };
const MARGIN = 20; // of white around a drawing, so that its border is always plain
const PRIVATE = "Only 28×28 copies of the camera’s frames are used.";
const FAULTS = {
  NotAllowedError:
    "The browser was not allowed to use the camera. " +
    (window === top ? "You can allow it beside the address bar." : "Try Glassnet in its own tab."),
  NotFoundError: "No camera was found.",
  NotReadableError: "The camera could not be started. Another program may be using it.",
};
const OTHERWISE = "Draw and Files work without it.";
let lastKind; // so that Try it opens on the kind that was last chosen

function whyNoCamera() {
  if (navigator.mediaDevices?.getUserMedia) return "";
  if (isSecureContext) return "This browser offers no camera.";
  return "Browsers allow the camera only over https or on localhost, and this page uses plain http.";
}

export class Source extends Part {
  #opening = null; // the promise of the camera's stream, while it is wanted

  /** `onChange()` is called when the `kind` or the drawing changes, or the camera goes on or off. */
  constructor(usualKind, filePane, onChange) {
    super();
    this.onChange = onChange;
    loadSheet("lib/pad.css");
    loadSheet("train/pictures/source.css");
    this.tabs = new Tabs("Source of pictures", (kind) => {
      lastKind = kind;
      this.#show(kind);
      onChange();
    });
    this.video = el("video", { playsinline: "", "aria-label": "What the camera sees" });
    this.video.muted = true;
    this.said = el("p", { role: "status" });
    this.start = el(
      "button",
      { class: "gn-primary", onclick: () => this.startCamera() },
      "Turn on the camera",
    );
    this.pad = new Pad(PAD, { add: (stroke) => this.write([...this.pad.strokes, stroke]) });
    this.panes = {
      camera: el("div", { class: "gn-source-pane" }, this.video, this.start, this.said),
      drawing: this.pad.element,
      files: el("div", { class: "gn-source-pane" }, ...filePane),
    };
    const tool = (label, onclick) => el("button", { class: "gn-quiet", onclick }, label);
    this.off = tool("Turn off", () => this.release());
    this.clear = tool("Clear", () => this.write([]));
    this.element = el(
      "div",
      { class: "gn-stack gn-source" },
      el("div", { class: "gn-row" }, this.tabs.element, this.off, this.clear),
      el("div", { class: "gn-source-box" }, ...Object.values(this.panes)),
    );
    this.#show(lastKind ?? usualKind);
    // The camera is never on out of sight.
    new ResizeObserver(() => this.element.offsetWidth || this.release()).observe(this.element);
    this.listen(document, "visibilitychange", () => document.hidden && this.release());
    this.stops.push(() => this.release());
  }

  #show(kind) {
    this.kind = kind;
    this.tabs.show(KINDS, kind);
    for (const [name, pane] of Object.entries(this.panes)) pane.hidden = name !== kind;
    this.clear.hidden = kind !== "drawing";
    if (kind !== "camera") this.release();
    if (!this.#opening) this.#showCamera(null, whyNoCamera());
  }

  #showCamera(stream, fault) {
    this.video.srcObject = stream;
    this.video.hidden = this.off.hidden = !stream;
    this.start.hidden = Boolean(stream || whyNoCamera());
    setText(this.said, fault ? `${fault} ${OTHERWISE}` : stream ? "" : PRIVATE);
  }

  async startCamera() {
    if (this.#opening || whyNoCamera()) return;
    const opening = navigator.mediaDevices.getUserMedia({ video: true });
    [this.#opening, lastKind] = [opening, "camera"];
    try {
      const stream = await opening;
      if (this.#opening !== opening) return;
      const [track] = stream.getVideoTracks();
      track.onended = () => this.release("The camera has stopped.");
      this.video.classList.toggle("gn-mirror", track.getSettings().facingMode !== "environment");
      this.#showCamera(stream);
      await this.video.play();
      this.onChange();
    } catch ({ name }) {
      if (this.#opening === opening)
        this.release(FAULTS[name] ?? "The camera could not be started.");
    }
  }

  /** Turn the camera off, even if it is still starting. */
  release(fault) {
    if (!this.#opening) return;
    this.#opening.then((stream) => stream.getVideoTracks()[0].stop()).catch(() => {});
    this.#opening = null;
    this.#showCamera(null, fault);
    this.onChange();
  }

  get isLive() {
    return Boolean(this.video.srcObject) && this.video.readyState >= this.video.HAVE_CURRENT_DATA;
  }

  write(strokes) {
    this.pad.show(strokes);
    this.onChange();
  }

  /** The camera's frame or the drawing, shrunk; or null if there is none. */
  picture() {
    if (this.isLive) return shrunkFrame(this.video);
    if (this.kind !== "drawing" || !this.pad.strokes.length) return null;
    const side = PAD.side + 2 * MARGIN;
    const context = new OffscreenCanvas(side, side).getContext("2d");
    context.translate(MARGIN, MARGIN);
    trace(context, this.pad.strokes, PAD.pen);
    return shrunk(context.canvas);
  }
}
