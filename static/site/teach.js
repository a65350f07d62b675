/** The teacher's page. The live board needs a server, and so the app. */

import { edit, onAddress, parameters } from "../lib/address.js";
import { el, Tabs } from "../lib/dom.js";
import { mount, unmount } from "../lib/mount.js";
import { needsTheApp } from "./the-app.js";

const PARTS = { set: "Set homework", grade: "Mark hand-ins", board: "Live board" };
const advice = "For a class, put the site on a web host and set the homework there.";
const VIEWS = {
  set: ["homework/assign", { advice }],
  grade: ["homework/gradebook", { picker: true }],
};

export default class Teach {
  constructor(main) {
    this.tabs = new Tabs("For teachers", (part) => edit({ part }));
    this.tabs.element.style.marginBlock = "0.6em 1em";
    this.host = el("div");
    main.append(this.tabs.element, this.host);
    this.unfollow = onAddress(() => this.follow());
    this.follow();
  }

  follow() {
    const part = Object.keys(PARTS).find((name) => name === parameters().get("part")) ?? "set";
    if (part === this.part) return;
    this.part = part;
    this.tabs.show(PARTS, part);
    unmount(this.host);
    this.host.replaceChildren(VIEWS[part] ? "" : needsTheApp("A live board needs"));
    this.retheme();
  }

  retheme() {
    if (VIEWS[this.part]) mount(this.host, ...VIEWS[this.part]);
  }

  destroy() {
    this.unfollow();
    unmount(this.host);
  }
}
