/**
 * Puts a view on the page. The view called NAME is the default export of NAME/NAME.js, styled by
 * NAME/NAME.css: a class with `new View(root, options)`, `update?(options)`, `retheme?()` and
 * `destroy?()`.
 */

import { follow } from "./address.js";
import { readTheme, theme } from "./colours.js";
import { el } from "./dom.js";

const sheets = new Map();

/** Add a style sheet to the page, once. The path is from this folder. */
export function loadSheet(path) {
  if (!sheets.has(path)) {
    const link = el("link", { rel: "stylesheet", href: new URL(path, import.meta.url) });
    sheets.set(path, new Promise((resolve) => link.addEventListener("load", resolve)));
    document.head.append(link);
  }
  return sheets.get(path);
}

async function create(host, name, options) {
  const path = `../${name}/${name}`;
  const loading = [import(`${path}.js`), loadSheet("base.css"), loadSheet(`${path}.css`)];
  const [module] = await Promise.all(loading);
  const root = el("div", { class: "gn" });
  host.append(root);
  readTheme(root);
  follow();
  return { root, view: new module.default(root, options), theme: theme.version };
}

/** Show a view in an element; or, if it is there already, give it new options. */
export async function mount(host, name, options = {}) {
  const isNew = !host.glassnet;
  host.glassnet ??= create(host, name, options);
  const mounted = await host.glassnet;
  readTheme(mounted.root);
  if (!isNew) mounted.view.update?.(options);
  if (mounted.theme !== theme.version) mounted.view.retheme?.();
  mounted.theme = theme.version;
}

/** Take a view off the page. */
export async function unmount(host) {
  const mounting = host.glassnet;
  host.glassnet = undefined;
  if (!mounting) return;
  const { root, view } = await mounting;
  view.destroy?.();
  root.remove();
}
