/** A link to hand out: to copy, to scan, and to put in a course page. */

import { addressOfPage, changed, sharedAddress } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { View } from "../lib/view.js";

const LOCAL = ["localhost", "127.0.0.1", "[::1]"];
const ADVICE =
  "For a class, start with glassnet --address 0.0.0.0 and open the app at this computer's " +
  "network address.";
const LESSON = ", with a question to predict, an explanation and a challenge.";

/** A text with a button that copies it. */
function copyable(label) {
  const text = el("textarea", { readonly: "", rows: 4, "aria-label": label });
  const copy = () => {
    text.select();
    // A class on a teacher's laptop has plain http, where there is no `navigator.clipboard`.
    setText(button, document.execCommand("copy") ? "Copied" : "Selected: copy it by hand");
  };
  const button = el("button", { "aria-label": `Copy: ${label}`, onclick: copy });
  const element = el("div", {}, el("header", {}, el("b", {}, label), button), text);
  const set = (value) => {
    text.value = value;
    setText(button, "Copy");
  };
  return { element, set };
}

export default class Handout extends View {
  /** @param {{link: string, page?: string, advice?: string, offersLesson?: boolean}} options */
  constructor(root, options) {
    super(root);
    [this.link, this.snippet] = [copyable("Link"), copyable("HTML to embed in a course page")];
    this.code = el("img", { alt: "A QR code of the link", hidden: "" });
    this.note = el("p", { class: "gn-hint" });
    const local = `This address works on this computer only. ${options.advice ?? ADVICE}`;
    const warning = LOCAL.includes(location.hostname) && el("p", { class: "gn-notes" }, local);
    root.classList.add("gn-handout");
    this.maker = el("a", { "data-page": "" }, "Make a lesson from this run");
    const lesson = options.offersLesson ? el("p", {}, this.maker, LESSON) : null;
    root.append(
      el("div", {}, this.link.element, this.snippet.element, warning, lesson),
      el("div", {}, this.code, this.note),
    );
    this.update(options);
  }

  async update({ link, page = "" }) {
    const address = sharedAddress(page, link);
    if (address === this.address) return;
    this.address = address;
    const src = sharedAddress(page, [link, "embed=true"].filter(Boolean).join("&"));
    const frame = { src, title: "Glassnet", width: "100%", height: 760, allow: "camera" };
    const making = { controls: null, panels: null, part: "make", begin: 1 };
    this.maker.href = addressOfPage("Teach", changed(link, making));
    this.link.set(address);
    this.snippet.set(el("iframe", frame).outerHTML);
    this.code.style.visibility = "hidden"; // never the code of another link
    const answer = await this.channel.ask({ view: "qr", text: address });
    if (!answer) return;
    const { picture, problem } = answer.header;
    Object.assign(this.code, { hidden: !picture, src: picture ?? "", style: "" });
    setText(this.note, problem ?? "");
  }
}
