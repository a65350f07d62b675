/** The course site's gradebook: how the hand-ins match it, and its download with their marks. */

import { link } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { Part } from "../lib/view.js";
import { download } from "../shell/downloads.js";

function list([heading, people]) {
  const items = el("ul", {}, ...people.map((person) => el("li", {}, person)));
  const scroller = el("div", { tabindex: 0, role: "group", "aria-label": heading }, items);
  return el("div", {}, el("b", {}, `${heading}: ${count(people.length)}`), scroller);
}

export class Roster extends Part {
  element = el("section", { class: "gn-roster", "aria-label": "Your gradebook", hidden: "" });
  choice = {}; // the `idColumn` that the teacher chose, and the `roster` that it is in

  /**
   * @param {() => void} forget
   * @param {(hasRoster: boolean) => void} onShow
   */
  constructor(forget, onShow) {
    super();
    Object.assign(this, { forget, onShow });
  }

  clear() {
    this.channel.cancel();
    this.element.hidden = true;
  }

  async ask() {
    const request = { view: "marks", link: link(), forRoster: true, ...this.choice };
    const answer = await this.channel.askUntilDone(request);
    if (answer) this.show(answer.header);
  }

  chooser(roster, choices, idColumn) {
    const onchange = async () => {
      this.choice = { roster, idColumn: select.value };
      await this.ask();
      this.element.querySelector("select")?.focus();
    };
    const options = choices.map(([value, label]) => el("option", { value }, label));
    if (!idColumn) options.unshift(el("option", { value: "", disabled: "" }, "Choose a column"));
    const select = el("select", { onchange }, ...options);
    select.value = idColumn ?? "";
    return el("label", {}, "ID column", select);
  }

  show({ problem, roster, name, fault = problem, choices = [], idColumn, sentences, lists = [] }) {
    this.element.hidden = !roster && !problem;
    this.onShow(Boolean(roster));
    if (!roster) this.choice = {};
    const onclick = () => download(name, { view: "marks-file", roster, idColumn });
    const save = el("button", { class: "gn-primary", onclick }, "Download it with the marks");
    const forget = el("button", { onclick: this.forget }, "Forget this gradebook");
    const heading = el("h3", {}, name ? `Your gradebook: ${name}` : "Your gradebook");
    this.element.replaceChildren(
      el("header", {}, heading, idColumn ? save : null, forget),
      fault
        ? el("p", { class: "gn-notes", role: "alert" }, fault)
        : el("p", { role: "status" }, sentences?.join(" ") ?? ""),
      choices.length > 1 ? this.chooser(roster, choices, idColumn) : "",
      lists.length ? el("div", { class: "gn-roster-lists" }, ...lists.map(list)) : "",
    );
  }
}
