/**
 * Puts a view on the page. The view called train/player is the default export of train/player.js,
 * styled by train/player.css: a class with `new View(root, options)`, `update?(options)`,
 * `retheme?()` and `destroy?()`.
 */

import { follow } from "./address.js";
import { readTheme, theme } from "./colours.js";
import { el } from "./dom.js";

const sheets = new Map();

/** Add a style sheet to the page, once. The path is from static/. */
export function loadSheet(path) {
  if (!sheets.has(path)) {
    const link = el("link", { rel: "stylesheet", href: new URL(`../${path}`, import.meta.url) });
    sheets.set(path, new Promise((resolve) => link.addEventListener("load", resolve)));
    document.head.append(link);
  }
  return sheets.get(path);
}

async function load(name) {
  const loading = [import(`../${name}.js`), loadSheet("lib/base.css"), loadSheet(`${name}.css`)];
  return (await Promise.all(loading))[0].default;
}

/** Show a view in an element; or, if it is there already, give it new options. */
export async function mount(host, name, options = {}) {
  host.glassnet ??= { loading: load(name) };
  const mounted = host.glassnet;
  const View = await mounted.loading;
  follow();
  if (host.glassnet !== mounted) return; // it was taken off the page while its code loaded
  mounted.root ??= host.appendChild(
    el("div", { class: "gn", "data-view": name.split("/").at(-1) }),
  );
  readTheme(mounted.root);
  if (mounted.view) {
    mounted.view.update?.(options);
    if (mounted.theme !== theme.version) mounted.view.retheme?.();
  } else mounted.view = new View(mounted.root, options);
  mounted.theme = theme.version;
}

/** Take a view off the page at once, so that it never hears of the next page's address. */
export function unmount(host) {
  const { root, view } = host.glassnet ?? {};
  host.glassnet = undefined;
  view?.destroy?.();
  root?.remove();
}
