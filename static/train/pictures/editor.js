/** The open panel: a source of pictures beside the classes that they fill. */

import { edit, parameters } from "../../lib/address.js";
import { forgetAlbums, hasAlbums } from "../../lib/albums.js";
import { el } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { announce, dropOutdated } from "../../lib/notice.js";
import { Part } from "../../lib/view.js";
import {
  isUnused,
  lastBurst,
  merged,
  named,
  newId,
  newPicture,
  safeName,
  total,
  without,
} from "./album.js";
import { draft } from "./draft.js";
import { choose, counted, dropped, gather } from "./files.js";
import { Row } from "./row.js";
import { Source } from "./source.js";

const [FRAME_MS, MOST_FRAMES] = [100, 100]; // of a burst
const HINT = "Each is shown as the network sees it. Click one to remove it.";
const FORGETTING =
  "Delete from this browser the pictures of all earlier runs, even pinned ones? This cannot be undone.";
// An Undo lasts until the pictures are changed again or trained on, or the page is left.
const thisPage = () => [location.pathname, parameters().get("pictures"), draft.edition].join();
draft.addEventListener("change", dropOutdated);

/** Take away some classes or pictures, and put any `others` in their place, with an Undo. */
export function remove(things, words, others = []) {
  const ids = new Set(things.map(({ id }) => id));
  const part = (each) =>
    ids.has(each.id) ? each : { ...each, pictures: each.pictures.filter(({ id }) => ids.has(id)) };
  const lost = draft.classes.map(part).filter(({ id, pictures }) => ids.has(id) || pictures.length);
  const hasClass = things.some((each) => "name" in each);
  draft.change((classes) => merged(without(classes, things), others, others.length > 0));
  const undo = () => draft.change((classes) => merged(without(classes, others), lost, hasClass));
  announce(`Removed ${words}.`, undo, thisPage);
}

export class Editor extends Part {
  #rows = new Map(); // by the class's id
  #burst = null; // while a button is held: its class with the frames so far, `added`, and its `timer`

  /** `say(text, isWarning)` shows how an action went. */
  constructor(rules, say) {
    super();
    Object.assign(this, { rules, say });
    const chooser = (label, attributes) =>
      el("button", { onclick: () => choose(attributes, (files) => this.take(files)) }, label);
    const limits =
      `Up to ${rules.mostClasses} classes and ${count(rules.mostPictures)} pictures, ` +
      `each up to ${rules.fileBytes / 1e6} MB and ${rules.mostPixels / 1e6} million pixels.`;
    const filePane = [
      el("p", {}, "Drop a folder or a zip that has a folder for each class."),
      el(
        "div",
        {},
        chooser("Choose a folder", { webkitdirectory: "" }),
        " ",
        chooser("Choose a zip", { accept: ".zip", multiple: "" }),
      ),
      el("p", { class: "gn-hint" }, limits),
    ];
    this.source = this.own(new Source("camera", filePane, () => this.show()));
    this.list = el("ul", { "aria-label": "Classes" });
    this.add = el("button", { onclick: () => this.#addClass() }, "Add a class");
    const tool = (label, onclick) => el("button", { class: "gn-quiet", onclick }, label);
    this.empty = tool("Remove all", () => remove(draft.classes, "all the pictures"));
    this.forget = tool("Delete the pictures of earlier runs", async () => {
      if (!confirm(FORGETTING)) return;
      await forgetAlbums();
      edit({ set_pictures: "" }, { replace: true });
      this.forget.hidden = true;
    });
    this.forget.hidden = true;
    this.hint = el("span", { class: "gn-hint" }, HINT);
    this.progress = el("progress", { "aria-label": "Reading the pictures" });
    const stop = tool("Stop", () => this.reading.abort(new Error("Reading was stopped.")));
    this.busy = el("span", { hidden: "" }, "Reading… ", this.progress, " ", stop);
    const foot = el(
      "div",
      { class: "gn-row" },
      this.add,
      this.busy,
      this.hint,
      this.empty,
      this.forget,
    );
    this.element = el(
      "div",
      { class: "gn-collecting" },
      this.source.element,
      el("div", { class: "gn-stack gn-classes" }, this.list, foot),
    );
    this.stops.push(() => this.#letGo());
  }

  #classOf(id) {
    return draft.classes.find((each) => each.id === id);
  }

  #addClass() {
    let number = draft.classes.length + 1;
    while (named(draft.classes, `Class ${number}`)) number++;
    const added = { id: newId(), name: `Class ${number}`, pictures: [] };
    draft.change((classes) => merged(classes, [added]));
    this.#rows.get(added.id).name.focus();
  }

  /** Returns the name that the class then has. */
  #rename(id, text) {
    const name = safeName(text, this.rules.longestName);
    const isTaken = (named(draft.classes, name)?.id ?? id) !== id;
    this.say(isTaken ? `Another class is already called “${name}”.` : "", true);
    if (name && !isTaken) {
      draft.change((classes) => classes.map((each) => (each.id === id ? { ...each, name } : each)));
    }
    return this.#classOf(id)?.name ?? text;
  }

  #hasRoom(taken = 0) {
    const hasRoom = total(draft.classes) + taken < this.rules.mostPictures;
    if (!hasRoom) this.say(`The limit is ${count(this.rules.mostPictures)} pictures.`, true);
    return hasRoom;
  }

  #press(id) {
    const { source } = this;
    if (source.kind === "files") {
      return choose({ accept: "image/*,.zip", multiple: "" }, (files) => this.take(files, id));
    }
    if (source.kind === "camera") return this.#hold(id, 2000 / FRAME_MS);
    const pixels = source.picture();
    this.say(pixels ? "" : "Draw something in the square first.", true);
    if (!pixels || !this.#hasRoom()) return;
    const added = { ...this.#classOf(id), pictures: [newPicture(pixels)] };
    draft.change((classes) => merged(classes, [added]));
    source.write([]);
  }

  #hold(id, most = MOST_FRAMES) {
    this.#letGo();
    this.say("");
    // A browser may ask for permission, which would leave the button held.
    if (!this.source.isLive) return this.source.startCamera();
    const [owner, pictures] = [this.#classOf(id), []];
    const record = () => {
      const pixels =
        pictures.length < most && this.#hasRoom(pictures.length) && this.source.picture();
      if (!pixels) return this.#letGo();
      pictures.push(newPicture(pixels, lastBurst(owner) + 1));
      this.show();
    };
    this.#burst = { added: { ...owner, pictures }, timer: setInterval(record, FRAME_MS) };
    record();
  }

  #letGo() {
    const { added, timer } = this.#burst ?? {};
    this.#burst = null;
    clearInterval(timer);
    if (added) draft.change((classes) => merged(classes, [added]));
  }

  /** Add files, or the promise of some: by their folders, or else to the class of that `id`. */
  async take(files, id) {
    if (this.reading) return this.say("Wait until the last files have been read.", true);
    [this.reading, this.busy.hidden] = [new AbortController(), false];
    this.progress.removeAttribute("value");
    this.say("");
    const onProgress = (done, all) => {
      this.reading.signal.throwIfAborted();
      this.progress.value = done / all;
    };
    try {
      const { added, notes } = await gather(
        await files,
        draft.classes,
        this.#classOf(id),
        this.rules,
        onProgress,
      );
      const fresh = added.flatMap((each) => (this.#classOf(each.id) ? each.pictures : each));
      const isByFolder = added.some((each) => each.id !== id);
      draft.change((classes) => merged(classes, added, isByFolder));
      this.say(notes.join(" "), true);
      const undo = () => draft.change((classes) => without(classes, fresh));
      if (fresh.length) announce(`Added ${counted(total(added), "picture")}.`, undo, thisPage);
    } catch ({ message }) {
      this.say(`${message} Nothing was added.`, true);
    }
    [this.reading, this.busy.hidden] = [null, true];
  }

  drop({ dataTransfer, target }) {
    const [id] = [...this.#rows].find(([, row]) => row.element.contains(target)) ?? [];
    this.take(dropped(dataTransfer, this.rules.mostEntries), id);
  }

  #rowOf(id) {
    if (!this.#rows.has(id)) {
      const rename = (text) => this.#rename(id, text);
      const letGo = () => this.#burst?.added.id === id && this.#letGo();
      const [press, hold] = [() => this.#press(id), () => this.#hold(id)];
      this.#rows.set(id, new Row({ rename, press, hold, letGo, remove }));
    }
    return this.#rows.get(id);
  }

  async show(isColour = this.isColour) {
    this.isColour = isColour;
    const added = this.#burst?.added;
    const classes = added ? merged(draft.classes, [added]) : draft.classes;
    for (const [id, { element }] of this.#rows) {
      if (classes.some((each) => each.id === id)) continue;
      if (element.contains(document.activeElement)) this.add.focus();
      element.remove();
      this.#rows.delete(id);
    }
    classes.forEach((each, at) => {
      const [row, there] = [this.#rowOf(each.id), this.list.children[at]];
      if (there !== row.element) this.list.insertBefore(row.element, there ?? null);
      row.show(each, this.source.kind, isColour, each.id === added?.id);
    });
    this.add.disabled = classes.length >= this.rules.mostClasses;
    this.hint.hidden = !total(classes);
    this.empty.hidden = classes.every(isUnused);
    const hasEarlier = this.empty.hidden && (await hasAlbums());
    this.forget.hidden = !(hasEarlier && this.empty.hidden);
  }
}
