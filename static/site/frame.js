/** Around every page of the site: its bar, notes and cards, and going from page to page. */

import { go, onAddress, onPlace, pageOf, pageUrl } from "../lib/address.js";
import { readTheme } from "../lib/colours.js";
import { el } from "../lib/dom.js";
import { mount, rethemeAll, unmountAll } from "../lib/mount.js";
import { keepPlace, linkFor } from "../shell/navigation.js";
import { NoticeLine } from "../shell/notice-line.js";

const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);

export class Frame {
  #notes = { place: [], page: [] };

  /**
   * @param site as nn_core/publishing/site.py describes it. The `module` of each of its `pages` has
   *   as its default export a class with `new Page(main, frame)` and `stop?()`. The frame
   *   looks after the views that a page mounts
   */
  constructor(root, site) {
    const { pages } = site;
    Object.assign(this, { site, pages });
    const anchor = ({ title, path }) => el("a", { href: pageUrl(path) }, title);
    const links = pages.filter(({ listed }) => listed).map(anchor);
    this.nav = el("nav", {}, el("h1", {}, "Glassnet"), ...links);
    this.actions = el("div", { class: "site-actions" });
    this.help = el("div");
    this.notes = el("div", { class: "gn-notes", role: "alert", hidden: "" });
    this.tray = el("div", { class: "gn-tray" }, new NoticeLine().element);
    this.main = el("main");
    const bar = el("header", { class: "gn-row site-bar" }, this.nav, this.actions, this.help);
    root.append(bar, this.notes, this.main, this.tray);

    const renew = ({ target }) => {
      if (target.href) target.search = linkFor(new URL(target.href));
    };
    for (const type of ["pointerdown", "focusin", "click"]) this.nav.addEventListener(type, renew);
    addEventListener("click", (event) => {
      const anchor = event.target.closest?.(".site-bar nav a, a[data-page]");
      if (!anchor || !isPlainClick(event)) return;
      event.preventDefault();
      go(anchor.search.slice(1), { path: anchor.pathname });
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      readTheme(root);
      rethemeAll();
    });
    readTheme(root);
    keepPlace();
    onPlace(({ notes }) => this.#note({ place: notes }));
    onAddress(() => this.open());
  }

  #note(notes) {
    const all = Object.values(Object.assign(this.#notes, notes)).flat();
    this.notes.replaceChildren(...all.map((note) => el("p", {}, note)));
    this.notes.hidden = !all.length;
  }

  /** Show the page that the address names, unless it is there already. */
  async open() {
    const wanted = this.pages.find(({ path }) => path === pageOf()) ?? this.pages[0];
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    this.page?.stop?.();
    unmountAll();
    mount(this.help, "shell/help");
    this.page = null;
    this.show({});
    const { default: Page } = await import(`./${wanted.module}.js`);
    if (wanted !== this.wanted || this.page) return;
    this.title = wanted.title;
    document.title = `${wanted.title} · Glassnet`;
    for (const each of this.nav.querySelectorAll("a")) {
      each.setAttribute("aria-current", pageOf(each) === wanted.path && "page");
    }
    this.main.replaceChildren();
    this.page = new Page(this.main, this);
  }

  /** What a page wants of the frame. */
  show({ notes = [], actions = [], navigation = true, projecting = false }) {
    this.#note({ page: notes });
    this.nav.hidden = this.help.hidden = !navigation;
    document.body.dataset.projecting = projecting;
    if (this.actions.firstChild !== actions[0]) this.actions.replaceChildren(...actions);
  }
}
