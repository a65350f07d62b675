/** Says that the server failed, and offers to try again. One banner serves every request. */

import { el, setText } from "./dom.js";

// It needs no style sheet and no view, since it must show however little of the page has loaded.
const STYLE = `position: fixed; inset: 54% 1rem auto; z-index: 1000200; display: flex;
  align-items: center; gap: 1em; width: fit-content; margin: auto; padding: 0.6em 0.9em;
  border-radius: 0.6em; background: #a3261b; color: #fff; box-shadow: 0 4px 18px #0006`;
const BUTTON_STYLE = `padding: 0.3em 0.7em; border: 0; border-radius: 0.5em; background: #fff;
  color: #000; font: inherit; white-space: nowrap; cursor: pointer`;

const waiting = new Set();
let banner = null;

function retryAll() {
  for (const end of [...waiting]) end();
}

/** Resolves when the visitor presses Try again, or when `signal` says that the request is dropped. */
export function untilRetried(problem, signal) {
  const button = el("button", { style: BUTTON_STYLE, onclick: retryAll }, "Try again");
  banner ??= el(
    "div",
    { role: "alert", "data-testid": "failure", style: STYLE },
    el("span"),
    button,
  );
  setText(banner.firstChild, problem);
  if (!waiting.size) document.body.append(banner);
  return new Promise((resolve) => {
    const end = () => {
      if (waiting.delete(end) && !waiting.size) banner.remove();
      resolve();
    };
    waiting.add(end);
    signal.addEventListener("abort", end);
  });
}
