/** The menus that open over a page. */

import { el } from "../lib/dom.js";

const opened = () => [...document.querySelectorAll(".site-menu[open]")];

addEventListener("click", (event) => {
  if (event.target.closest?.(".gn-callout")) return; // the meaning of a term in a menu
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
  return el(
    "details",
    { class: "site-menu" },
    summary,
    el("div", { class: "gn-raised" }, ...content),
  );
}
