/** The bar's ways into projector mode and out of it. */

import { edit } from "../lib/address.js";
import { el } from "../lib/dom.js";

/** The button that turns it on. */
export function entering() {
  return el(
    "button",
    { class: "site-project", onclick: () => edit({ projector: 1 }) },
    "Projector",
  );
}

/** A word on its keys, and the button that turns it off. */
export function leaving(keys) {
  const onclick = () => edit({ projector: null });
  return [el("span", {}, keys), el("button", { onclick }, "Leave projector")];
}
