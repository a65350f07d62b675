/** What to do when Python cannot run in this browser. */

import { el } from "../lib/dom.js";
import { download } from "../shell/downloads.js";
import { line } from "./results.js";

/** A button that downloads the exercises as a notebook. */
export function notebookButton(label) {
  const onclick = () => download("Notebook", { view: "exercises-file", link: "" });
  return el("button", { onclick }, label);
}

/** @param {import("../site/python.js").Python} python one that has failed to start */
export function fallback(python) {
  const retry = el("button", { onclick: () => python.start() }, "Try again");
  const command = el("code", {}, "glassnet serve --parts FILE.py");
  return [
    line("warns", "Your code cannot run here,", "because Python could not start in this browser."),
    el(
      "p",
      {},
      "The notebook has the same exercises, and checks them itself. ",
      "Or download an activation function, a loss or an optimizer, and train with it on your own computer: ",
      command,
    ),
    el("p", { class: "gn-row" }, notebookButton("Download the notebook"), retry),
    el("p", { class: "gn-hint" }, python.failure.slice(-300)),
  ];
}
