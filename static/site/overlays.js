/** What opens over a page: menus and dialogs. */

import { el } from "../lib/dom.js";

const opened = () => [...document.querySelectorAll(".site-menu[open]")];

addEventListener("click", (event) => {
  for (const each of opened()) each.open = event.composedPath().includes(each);
});
addEventListener("keydown", ({ key }) => {
  for (const each of key === "Escape" ? opened() : []) {
    each.open = false;
    each.firstChild.focus();
  }
});

/** A button with a panel under it, which closes on Escape or a click elsewhere. */
export function menu(label, ...content) {
  const summary = el("summary", { role: "button" }, label);
  return el("details", { class: "site-menu" }, summary, el("div", {}, ...content));
}

/** Show a dialog in a parent, and resolve when it has been closed. */
export function dialog(parent, title, ...content) {
  const close = el("button", { onclick: () => box.close() }, "Close");
  const header = el("header", {}, el("h2", {}, title), close);
  const box = el("dialog", { role: "dialog", "aria-label": title }, header, ...content);
  parent.append(box);
  box.showModal();
  return new Promise((resolve) => box.addEventListener("close", () => resolve(box.remove())));
}
