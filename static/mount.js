/** Connects Streamlit's component calls to one of the modules in this folder. */

import { readTheme } from "./colours.js";
import { el } from "./dom.js";
import { unpack } from "./wire.js";

const sheets = new Map();

function loadSheet(name) {
  if (!sheets.has(name)) {
    const link = el("link", { rel: "stylesheet", href: new URL(`${name}.css`, import.meta.url) });
    sheets.set(name, new Promise((resolve) => link.addEventListener("load", resolve)));
    document.head.append(link);
  }
  return sheets.get(name);
}

async function create(name, host) {
  const [module] = await Promise.all([import(`./${name}.js`), loadSheet("base"), loadSheet(name)]);
  const root = el("div", { class: "gn" });
  host.append(root);
  readTheme(root);
  const send = (event, value) => host.glassnet?.component.setTriggerValue(event, value);
  return { root, view: new module.default(root, send) };
}

/**
 * Give a message to the module that it names, making the module's view on the first call.
 * The default export is a class: `new View(root, send)`, `update(header, arrays)`, `destroy?()`.
 */
export async function update(component) {
  const host = component.parentElement;
  const { header, arrays } = unpack(component.data);
  host.glassnet ??= { ready: create(header.module, host) };
  host.glassnet.component = component;
  const { root, view } = await host.glassnet.ready;
  readTheme(root);
  view.update(header, arrays);
}

/** Take a view off the page. */
export async function remove({ parentElement: host }) {
  const mounted = host.glassnet;
  host.glassnet = undefined;
  if (!mounted) return;
  const { root, view } = await mounted.ready;
  view.destroy?.();
  root.remove();
}
