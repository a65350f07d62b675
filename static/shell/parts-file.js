/** Under `serve --parts`: shows the file's mistakes, and has every view ask again after a save. */

import { link, refollow } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { announce } from "../lib/notice.js";
import { View } from "../lib/view.js";
import { rerun } from "./streamlit.js";

const POLL_MS = 400;
const ROUTE = new URL("../../../api/parts", import.meta.url);

export default class PartsFile extends View {
  /** @param {{code: string}} options the digest of the code that was in use as the page began */
  constructor(root, { code }) {
    super(root);
    this.code = code;
    root.dataset.testid = "parts-file";
    root.setAttribute("role", "alert");
    const timer = setInterval(() => this.poll(), POLL_MS);
    this.stops.push(() => clearInterval(timer));
    this.poll();
  }

  async poll() {
    if (this.isAsking || document.hidden) return;
    this.isAsking = true;
    const status = await fetch(ROUTE, { referrerPolicy: "no-referrer" })
      .then((response) => response.json())
      .catch(() => null); // the shell says when the server is out of reach
    this.isAsking = false;
    if (!status) return;
    this.show(status);
    if (status.code === this.code) return;
    this.code = status.code;
    const words = [...new URLSearchParams(link()).values()].flatMap((text) => text.split(/[=,&]/));
    const lost = Object.entries(status.gone).filter(([name]) => words.includes(name));
    await refollow();
    rerun(); // for the menus
    if (lost.length) announce(`${lost.map(([, text]) => text).join(" ")} Choose another part.`);
  }

  show({ problem, warnings }) {
    const said = JSON.stringify([problem, warnings]);
    if (said === this.said) return;
    this.said = said;
    const line = (kind, text) => el("p", { "data-kind": kind }, el("b", {}, `${kind}. `), text);
    const lines = problem ? [line("Mistake", problem)] : warnings.map((w) => line("Warning", w));
    this.root.replaceChildren(...lines);
  }
}
