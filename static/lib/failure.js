/** Says that the server failed, and offers to try again. One banner serves every request. */

import { el, setText } from "./dom.js";

// It has its own styles, since it must show however little of the page has loaded. They last only
// as long as it does, and hide every sign of progress, because the work has stopped.
const STYLES = `
  .gn-failure { position: fixed; inset: 54% 1rem auto; z-index: 1000200; display: flex;
    flex-wrap: wrap; align-items: center; gap: 0.5em 1em; width: fit-content; margin: auto;
    padding: 0.6em 0.9em; border-radius: 0.6em; background: #a3261b; color: #fff;
    box-shadow: 0 4px 18px #0006 }
  .gn-failure button { padding: 0.3em 0.7em; border: 0; border-radius: 0.5em; background: #fff;
    color: #000; font: inherit; cursor: pointer }
  progress, #splash { visibility: hidden }`;

const waiting = new Set();
let banner = null;

function button(label, isRetried) {
  const onclick = () => {
    for (const end of [...waiting]) end(isRetried);
  };
  return el("button", { onclick }, label);
}

/** Resolves to true on Try again, and to false on Dismiss or when `signal` drops the request. */
export function offerRetry(problem, signal) {
  banner ??= el(
    "div",
    { class: "gn-failure", role: "alert", "data-testid": "failure" },
    el("span"),
    button("Try again", true),
    button("Dismiss", false),
    el("style", {}, STYLES),
  );
  setText(banner.firstChild, problem);
  if (!waiting.size) document.body.append(banner);
  return new Promise((resolve) => {
    const end = (isRetried) => {
      if (waiting.delete(end) && !waiting.size) banner.remove();
      resolve(isRetried);
    };
    waiting.add(end);
    signal.addEventListener("abort", () => end(false));
  });
}
