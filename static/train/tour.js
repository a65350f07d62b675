/** The tour: a card beside each of the real panels in turn. The page goes on working under it. */

import { addressOfPage, edit } from "../lib/address.js";
import { el, placeBeside, setText } from "../lib/dom.js";
import { setSentence } from "../lib/terms.js";
import { Part } from "../lib/view.js";
import { stepsFor } from "./tour-steps.js";

const inSight = (selector) => [...document.querySelectorAll(selector)].find((e) => e.offsetHeight);

export class Tour extends Part {
  constructor(root) {
    super();
    this.root = root;
    [this.title, this.text, this.count] = [el("b"), el("p"), el("span", { class: "gn-hint" })];
    this.back = el("button", { onclick: () => this.move(-1) }, "Back");
    this.next = el("button", { class: "gn-primary", onclick: () => this.move(1) });
    this.close = el("button", { class: "gn-quiet", onclick: () => this.end() }, "End the tour");
    this.lessons = el("a", { "data-page": "" }, "Go to the lessons");
    this.card = el(
      "div",
      { class: "gn gn-callout gn-tour", role: "dialog", "aria-label": "Tour" },
      el("div", { "aria-live": "polite" }, el("header", {}, this.title, this.count), this.text),
      el("footer", { class: "gn-row" }, this.close, this.lessons, this.back, this.next),
    );
    this.ring = el("div", { class: "gn-tour-ring" });
    this.listen(document, "keydown", ({ key }) => key === "Escape" && this.end());
    this.stops.push(() => this.end());
  }

  begin() {
    this.end();
    this.at = 0;
    this.lessons.href = addressOfPage("Lessons");
    edit({ tab: null, curve: null }); // it explains the pictures that a run opens with
    this.root.append(this.ring, this.card);
    this.follow();
    this.next.focus({ preventScroll: true });
  }

  move(way) {
    this.at = Math.max(Math.min(this.at, this.length - 1) + way, 0);
    if (this.at >= this.length) this.end();
    else if (!this.at) this.next.focus(); // Back is about to go
  }

  /** At each frame, since the data set can change, and panels can move, while the tour is on. */
  follow() {
    this.frame = requestAnimationFrame(() => this.follow());
    const scene = document.querySelector(".gn-player")?.player.staged;
    const steps = stepsFor(scene).filter(([selector]) => inSight(selector));
    this.length = steps.length;
    this.card.style.opacity = this.ring.style.opacity = Number(steps.length > 0);
    if (!steps.length) return;
    const at = Math.min(this.at, steps.length - 1);
    const [selector, title, text] = steps[at];
    const [panel, isLast] = [inSight(selector), at === steps.length - 1];
    if (panel !== this.panel) panel.scrollIntoView({ block: "nearest" });
    this.panel = panel;
    setText(this.title, title);
    setText(this.count, `${at + 1} of ${steps.length}`);
    setSentence(this.text, text);
    setText(this.next, isLast ? "Done" : "Next");
    [this.back.hidden, this.close.hidden, this.lessons.hidden] = [!at, isLast, !isLast];
    this.card.dataset.theme = this.root.dataset.theme;
    const { x, y, width, height } = panel.getBoundingClientRect();
    const box = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
    Object.assign(this.ring.style, box);
    placeBeside(this.card, panel, 14);
  }

  end() {
    cancelAnimationFrame(this.frame);
    this.panel = null;
    if (this.card.contains(document.activeElement)) inSight(".gn-sliders input")?.focus();
    this.ring.remove();
    this.card.remove();
  }
}
