/** Files being made: each has a card with its progress, until it is saved or cancelled. */

import { link } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { Channel } from "../lib/transport.js";

const making = new Set();

function save(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  el("a", { href, download: name }).click();
  addEventListener("pagehide", () => URL.revokeObjectURL(href), { once: true });
}

/** Ask for a file, of the address as it is now, until it comes. See nn_core/live/protocol/progress.py. */
export async function download(title, asked) {
  const request = { link: link(), ...asked };
  const key = JSON.stringify(request);
  if (making.has(key)) return;
  making.add(key);
  const channel = new Channel();
  const [status, bar] = [el("span", {}, "Making it…"), el("progress", { "aria-label": title })];
  const close = () => {
    making.delete(key);
    channel.cancel();
    card.remove();
  };
  const [agree, cancel] = [el("button", { hidden: "" }, "Make it"), el("button", {}, "Cancel")];
  cancel.onclick = close;
  const content = [el("b", {}, title), status, bar, el("div", {}, agree, cancel)];
  const card = el("div", { class: "gn-download", role: "status" }, ...content);
  document.querySelector(".gn-tray").append(card);

  for (let answer = await channel.ask(request); answer; answer = await channel.ask(request)) {
    const { file, problem, consent, share, seconds } = answer.header;
    if (file) {
      save(file, answer.arrays.file);
      return close();
    }
    bar.hidden = Boolean(problem || consent);
    if (problem) {
      making.delete(key);
      setText(status, `Not saved. ${problem}`);
      return setText(cancel, "Close");
    }
    if (consent) {
      setText(status, `This needs about ${duration(seconds)} of training, with this page open.`);
      agree.hidden = false;
      await new Promise((resolve) => agree.addEventListener("click", resolve));
      agree.hidden = request.agreed = true;
    } else {
      bar.value = share;
      setText(status, `Training: about ${duration(seconds)} to go`);
    }
  }
}
