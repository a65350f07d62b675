/** Files being made: each has a card with its progress, until it is saved, printed or cancelled. */

import { link } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { Channel } from "../lib/transport.js";

const making = new Set();

/** Have the browser save some bytes, or a text, as a file. */
export function save(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  el("a", { href, download: name }).click();
  addEventListener("pagehide", () => URL.revokeObjectURL(href), { once: true });
}

function failed(error) {
  console.error(error);
  return { header: { problem: "The browser could not draw it. Reload the page and try again." } };
}

const pictures = async () => (await import("./pictures.js")).picturesOnScreen();
const printPage = async (page) => (await import("./printing.js")).printPage(page);

/**
 * Ask for a file, or a page to print, of the address as it is now, until it comes.
 * See nn_core/live/protocol/progress.py. The browser itself makes the `kind` called "pictures".
 */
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

  const ask = () => (asked.kind === "pictures" ? pictures().catch(failed) : channel.ask(request));
  for (let answer = await ask(); answer && card.isConnected; answer = await ask()) {
    const { file, page, problem, consent, share, seconds } = answer.header;
    if (file || page) {
      close();
      return file ? save(file, answer.arrays.file) : printPage(page);
    }
    bar.hidden = Boolean(problem || consent);
    if (problem) {
      making.delete(key);
      setText(status, `Not ${asked.printed ? "printed" : "saved"}. ${problem}`);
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
