/** The Step by step page, which is one view. */

import { el } from "../lib/dom.js";
import { mount } from "../lib/mount.js";

export default class StepByStep {
  constructor(main) {
    mount(main.appendChild(el("div")), "step_by_step/walkthrough");
  }
}
