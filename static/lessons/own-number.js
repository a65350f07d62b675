/** In homework, a lesson's last part: a question whose answer is a number from the student's run. */

import { changed, onAddress, parameters } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { asRequest, isHomework, note, work } from "../lib/homework.js";
import { opening, screenAddress } from "../lib/lessons.js";
import { Part } from "../lib/view.js";

const KEPT = "Your answer is noted. It is marked after you hand it in.";

/** Whether the lesson on screen has this part. */
export const asksNumber = () => isHomework() && parameters().get("numbers") === "1";

export class OwnNumber extends Part {
  constructor() {
    super();
    this.words = el("p", {}, "Preparing your own question…");
    this.setUp = el("a", { "data-page": "" }, "Set up this run");
    this.run = el("p", { role: "status" });
    const oninput = () => {
      note("numbers", parameters().get("lesson"), this.input.value);
      this.follow();
    };
    this.input = el("input", { oninput, autocomplete: "off", size: 10 });
    this.state = el("p", { class: "gn-hint", role: "status" });
    const label = el("label", { class: "gn-row gn-own-number" }, "Your answer", this.input);
    this.field = el("p", { hidden: "" }, label);
    this.element = el("div", {}, this.words, this.run, this.field, this.state);
    this.stops.push(onAddress(() => this.follow()));
    this.follow();
  }

  async follow() {
    const here = parameters();
    const name = here.get("lesson");
    if (!asksNumber() || here.get("part") !== "Number") return this.channel.cancel();
    const given = work().numbers[name] ?? "";
    if (this.input.value !== given) this.input.value = given;
    const answer = await this.channel.askUntilDone({ view: "own-number", ...asRequest() });
    if (!answer) return;
    const { problem, words, settings, isShown, isRead, limits } = answer.header;
    setText(this.words, problem ?? words);
    this.field.hidden = this.run.hidden = this.state.hidden = Boolean(problem);
    if (problem) return;
    const own = Object.entries(settings).map(([setting, text]) => [`my_${setting}`, text]);
    const run = { guess: here.get("guess"), part: "Number", ...Object.fromEntries(own) };
    this.setUp.href = screenAddress(changed(opening(name), run));
    if (isShown !== this.isShown) {
      const other = ["▲ The run on screen has other settings. ", this.setUp];
      this.run.replaceChildren(...(isShown ? ["✓ The run on screen has these settings."] : other));
    }
    this.isShown = isShown;
    this.input.maxLength = limits.answer;
    setText(this.state, isRead ? KEPT : given.trim() ? "▲ Type one number." : "");
  }
}
