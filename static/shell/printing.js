/** Prints a page that Python has laid out (nn_core/by_hand/paper.py), in place of the screen. */

import { el } from "../lib/dom.js";

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function drawing({ size, texts, lines, blanks, circles }) {
  const line = ([x1, y1, x2, y2]) => shape("line", { x1, y1, x2, y2 });
  const written = ({ text, x, y, size, anchor, style }) =>
    shape("text", { x, y, "font-size": size, "text-anchor": anchor, "data-style": style }, text);
  return shape(
    "svg",
    { viewBox: `0 0 ${size.join(" ")}` },
    ...lines.map(line),
    shape("g", { "stroke-dasharray": "0.8 1.6" }, ...blanks.map(line)),
    ...circles.map(([cx, cy, r]) => shape("circle", { cx, cy, r })),
    ...texts.map(written),
  );
}

function shrinkToFit(text, right) {
  const [x, size] = ["x", "font-size"].map((name) => Number(text.getAttribute(name)));
  const share = (right - x) / text.getComputedTextLength();
  if (share < 1) text.setAttribute("font-size", size * share);
}

let putAway = () => {};

/** Open the browser's print dialog. */
export async function printPage(page) {
  putAway();
  // The style sheet comes and goes with the page, so that at other times the screen is printed.
  const sheet = el("link", { rel: "stylesheet", href: new URL("printing.css", import.meta.url) });
  const paper = el("div", { class: "gn-paper", "aria-hidden": "true" }, sheet);
  await new Promise((resolve, reject) => {
    Object.assign(sheet, { onload: resolve, onerror: reject });
    document.body.append(paper);
  });
  paper.append(drawing(page));
  for (const text of paper.querySelectorAll("[text-anchor=start]")) shrinkToFit(text, page.right);

  const [title, listening] = [document.title, new AbortController()];
  document.title = page.title; // browsers name the PDF after it
  putAway = () => {
    listening.abort();
    paper.remove();
    if (document.title === page.title) document.title = title;
  };
  // Phones send `afterprint` before they have printed, so it stays until the visitor is back.
  for (const type of ["pointerdown", "keydown", "popstate"]) {
    addEventListener(type, putAway, { capture: true, signal: listening.signal });
  }
  print();
}
