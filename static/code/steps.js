/** The row of exercises, and going from one to another. */

import { addressOfPage, changed, embedding, go } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { FREE, hasPassed, kept } from "./work.js";

/** Go to a link of this page. An embedded page stays so. */
export function visit(link, options) {
  go([link, new URLSearchParams(embedding())].filter(String).join("&"), options);
}

/** The link with which an exercise, or an example of the free page, opens. */
export function opening({ name, links, examples }) {
  if (links) return Object.values(links)[0];
  const example = examples.find(({ code }) => code === kept(name).text) ?? examples[0];
  return changed(example.link, { exercise: name });
}

/** A link to an exercise. */
export function anchorTo(exercise, attributes, ...children) {
  const href = addressOfPage("Code", opening(exercise));
  return el("a", { href, "data-page": "", ...attributes }, ...children);
}

export class Steps {
  element = el("nav", { class: "gn-exercises", "aria-label": "Exercises" });

  show(exercises, current) {
    const passed = exercises.map(({ name }) => name !== FREE && hasPassed(name));
    const state = JSON.stringify([current.name, passed, opening(exercises.at(-1))]);
    if (state === this.state) return;
    this.state = state;
    const step = (exercise, at) => {
      const number = exercise.name === FREE ? "★" : String(at + 1);
      const attributes = { title: exercise.title, "data-passed": String(passed[at]) };
      attributes["aria-current"] = exercise === current && "step";
      const tick = passed[at] && el("b", { role: "img", "aria-label": "Passed:" }, "✓");
      return anchorTo(
        exercise,
        attributes,
        el("b", {}, number),
        tick,
        el("span", {}, exercise.title),
      );
    };
    const hadFocus = this.element.contains(document.activeElement);
    this.element.replaceChildren(...exercises.map(step));
    if (hadFocus) this.element.querySelector("[aria-current]").focus();
  }
}
