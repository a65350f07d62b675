/**
 * Puts a view on the page. The view called train/player is the default export of train/player.js,
 * styled by train/player.css: a class with `new View(root, options)`, `update?(options)`,
 * `retheme?()` and `destroy?()`.
 */

import { follow } from "./address.js";
import { readTheme, theme } from "./colours.js";
import { el } from "./dom.js";

const sheets = new Map();
const hosts = new Set();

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
  hosts.add(host);
  const mounted = host.glassnet;
  const View = await mounted.loading;
  follow();
  if (host.glassnet !== mounted) return; // it was taken off the page while its code loaded
  mounted.root ??= host.appendChild(
    el("div", { class: "gn", "data-view": name.split("/").at(-1) }),
  );
  readTheme(mounted.root);
  if (mounted.view) mounted.view.update?.(options);
  else [mounted.view, mounted.theme] = [new View(mounted.root, options), theme.version];
  retheme(mounted);
}

function retheme(mounted) {
  readTheme(mounted.root);
  if (mounted.theme !== theme.version) mounted.view.retheme?.();
  mounted.theme = theme.version;
}

/** Give every view the page's new colours. In the app, a rerun does that. */
export function rethemeAll() {
  for (const { glassnet } of hosts) if (glassnet?.view) retheme(glassnet);
}

/** Take a view off the page at once, so that it never hears of the next page's address. */
export function unmount(host) {
  const { root, view } = host.glassnet ?? {};
  host.glassnet = undefined;
  hosts.delete(host);
  view?.destroy?.();
  root?.remove();
}

/** The same, for every view. */
export function unmountAll() {
  for (const host of hosts) unmount(host);
}
