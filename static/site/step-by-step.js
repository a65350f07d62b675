/** The Step by step page, which is one view. Its PDFs need matplotlib, and so the app. */

import { el } from "../lib/dom.js";
import { mount } from "../lib/mount.js";
import { menu } from "./overlays.js";
import { needsTheApp } from "./the-app.js";

export default class StepByStep {
  /** @param frame see frame.js */
  constructor(main, frame) {
    frame.show({ actions: [menu("Worksheet", needsTheApp("Printed worksheets need"))] });
    mount(main.appendChild(el("div")), "step_by_step/walkthrough");
  }
}
