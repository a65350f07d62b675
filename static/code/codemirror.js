/** Loads CodeMirror, which comes with the browser's Python: see nn_core/publishing/browser_python.py. */

import { el } from "../lib/dom.js";
import { fetchFile } from "../site/fetching.js";

let loading = null;

async function load(url) {
  const { script, style } = JSON.parse(new TextDecoder().decode(await fetchFile(url)));
  document.head.prepend(el("style", {}, style)); // first, so that our own rules win
  await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  return globalThis.CodeMirror;
}

/** Resolves to CodeMirror, or to nothing if it is out of reach. */
export function loadCodeMirror({ root, editor }) {
  loading ??= load(new URL(editor, root)).catch(() => {
    loading = null;
  });
  return loading;
}
