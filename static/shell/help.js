/** Help, in the bar of every page: the tour, the keys and the whole glossary. */

import { changed, onAddress, pageOf } from "../lib/address.js";
import { el, followLink, showDialog } from "../lib/dom.js";
import { glossary, lessonLink } from "../lib/terms.js";
import { wantTour } from "../lib/tour-request.js";
import { View } from "../lib/view.js";
import { linkFor } from "./navigation.js";

const KEYS = "While a network trains, Space plays or pauses, ← and → step, and R restarts.";

/** The glossary's terms that hold the words typed, those with them in their names first. */
function entries(terms, typed) {
  const words = typed.trim().toLowerCase();
  const named = terms.filter(({ forms }) => forms.some((form) => form.includes(words)));
  const others = terms.filter(({ meaning }) => meaning.toLowerCase().includes(words));
  return [...new Set([...named, ...others])].flatMap((term) => [
    el("dt", {}, term.title),
    el("dd", {}, `${term.meaning} `, lessonLink(term)),
  ]);
}

export default class Help extends View {
  constructor(root) {
    super(root);
    root.classList.add("gn-help");
    root.append(el("button", { onclick: () => this.open() }, "Help"));
    this.stops.push(onAddress(() => this.box?.close()));
  }

  async open() {
    const [list, outcome] = [el("dl", { tabindex: 0 }), el("p", { role: "status" }, "Loading…")];
    const search = el("input", { type: "search", placeholder: "Find a term" });
    search.ariaLabel = search.placeholder;
    const tour = el("button", { class: "gn-primary", onclick: () => this.tour() }, "Take the tour");
    this.box = showDialog(
      this.root,
      "Help",
      el("p", { class: "gn-row" }, tour, "It explains each panel of the Train page."),
      el("p", {}, KEYS),
      el("div", { class: "gn-row" }, el("h3", {}, "Glossary"), search),
      outcome,
      list,
    );
    const { terms = [] } = (await glossary()) ?? {};
    search.oninput = () => {
      list.replaceChildren(...entries(terms, search.value));
      outcome.textContent = list.firstChild ? "" : "No term has those words.";
    };
    search.oninput();
  }

  tour() {
    this.box.close();
    const whole = changed(linkFor({ pathname: "" }), {
      controls: null,
      panels: null,
      projector: null,
    });
    if (pageOf()) followLink(this.root, `./?${whole}`);
    wantTour();
  }
}
