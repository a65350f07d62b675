/** Your pictures: open while they are collected, and folded to a line while they are trained on. */

import { edit, link, onPlace, parameters } from "../../lib/address.js";
import { albumOf, hasUnsavedAlbum, keepAlbum } from "../../lib/albums.js";
import { button, el, setText, showText, tickBox } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { give } from "../../lib/giving.js";
import { Channel } from "../../lib/transport.js";
import { View } from "../../lib/view.js";
import { save } from "../../shell/downloads.js";
import { areIn, packed, total, unpacked } from "./album.js";
import { draft } from "./draft.js";
import { Editor, remove } from "./editor.js";
import { asZip } from "./files.js";

const STEPS = "Name each class, give it examples, and then press Train.";
const MISSING =
  "This link’s pictures are not in this browser, because a link holds only the settings. " +
  "Drop in their zip, or train on pictures of your own.";
const UNSAVED =
  "This browser’s storage is blocked or full, so these pictures will be lost when you leave. " +
  "Download them to keep them.";
const DIFFERS = {
  open: "The run is still on other pictures than these. ",
  folded: "You also have pictures that this run was not trained on: press Edit.",
};

export default class Collector extends View {
  /** The bytes of the address's pictures, if this browser has them. */
  album = undefined;
  #giving = new Channel();
  #compared = {};

  /** @param {{rules: object}} options see PICTURE_RULES in nn_core/live/address/forms/train.py */
  constructor(root, { rules }) {
    super(root);
    const line = (className, role) => el("p", { class: className, role, hidden: "" });
    [this.warning, this.said] = [line("gn-warns", "status"), line("", "alert")];
    [this.summary, this.note] = [el("span", { class: "gn-row" }), line("gn-hint")];
    this.editor = this.own(new Editor(rules, (text, isWarning) => this.say(text, isWarning)));
    this.colour = tickBox("Colour", (isOn) => edit({ set_colour: String(isOn) }));
    this.download = button("Download", () => this.save(), { title: "Save the pictures as a zip" });
    this.toggle = button("Edit", () => this.setOpen(!this.isEditing));
    this.train = button("Train", () => this.begin(), { class: "gn-primary" });
    // On a phone, the first is out of sight by the time that the last class is filled.
    const again = button("Train", () => this.begin(), { class: "gn-primary gn-train-again" });
    this.editor.element.append(again);
    this.back = button("Edit the run’s pictures instead", () => this.restore(), {
      class: "gn-quiet",
    });
    this.differs = el("p", { class: "gn-hint", hidden: "" }, el("span"), this.back);
    const tools = el(
      "div",
      { class: "gn-row" },
      this.colour,
      this.download,
      this.toggle,
      this.train,
    );
    const heading = el("header", {}, el("h2", {}, "Your pictures"), this.summary, tools);
    root.classList.add("gn-panel", "gn-collector");
    root.append(heading, this.note, this.warning, this.editor.element, this.said, this.differs);
    this.editor.element.hidden = true;

    // Anywhere on the page, or a near miss would make the browser leave it for the file.
    const onFiles = (act) => (event) => {
      if (!event.dataTransfer?.types.includes("Files") || event.defaultPrevented) return;
      event.preventDefault();
      act?.(event);
    };
    const take = (event) => {
      if (!this.isEditing) this.setOpen(true);
      this.editor.drop(event);
    };
    this.listen(document, "dragover", onFiles());
    this.listen(document, "drop", onFiles(take));
    this.listen(draft, "change", () => this.show());
    // The player gives up the height of the folded line: see collector.css.
    const { style } = document.documentElement;
    const observer = new ResizeObserver(() =>
      style.setProperty("--pictures-line", `${root.offsetHeight}px`),
    );
    observer.observe(root);
    this.stops.push(
      () => observer.disconnect(),
      () => this.#giving.cancel(),
    );
    this.stops.push(onPlace(() => this.follow()));
  }

  async follow() {
    const digest = parameters().get("pictures");
    if (parameters().get("dataset") !== "pictures") return;
    this.colour.control.checked = parameters().get("colour") === "true";
    if (digest !== this.digest) {
      const [album] = await Promise.all([digest && albumOf(digest), draft.settled]);
      if (digest !== parameters().get("pictures")) return;
      Object.assign(this, { digest, album, split: null });
      this.setOpen(!album);
    }
    this.show();
    const answer = this.album && (await this.channel.ask({ view: "picture-split", link: link() }));
    if (!answer || digest !== this.digest) return;
    this.split = answer.header;
    this.show();
  }

  setOpen(isEditing) {
    this.isEditing = isEditing;
    // With nothing else in hand, it is the run's pictures that are edited.
    if (isEditing && this.album && !total(draft.classes)) {
      const classes = unpacked(this.album);
      draft.change((old) => (total(old) ? old : classes));
    }
    this.say("");
    this.show();
  }

  say(text, isWarning = false) {
    showText(this.said, text);
    this.said.className = isWarning ? "gn-warns" : "";
  }

  restore() {
    remove(draft.classes, "the pictures that were not this run’s", unpacked(this.album));
  }

  async begin() {
    const empty = draft.classes.find(({ pictures }) => !pictures.length);
    if (empty)
      return this.say(`“${empty.name}” has no pictures. Add some, or remove the class.`, true);
    const bytes = packed(draft.classes);
    this.train.disabled = true;
    this.say("Preparing the pictures…");
    const answer = await give(bytes, (request) => this.#giving.ask(request));
    const { digest, problem } = answer?.header ?? {};
    if (digest) await keepAlbum(digest, bytes);
    this.train.disabled = false;
    if (!digest || parameters().get("dataset") !== "pictures") return this.say(problem, true);
    if (digest !== this.digest) this.split = null;
    Object.assign(this, { digest, album: bytes });
    edit({ set_pictures: digest });
    this.setOpen(false);
    this.toggle.focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
  }

  async save() {
    save(
      "glassnet-pictures.zip",
      await asZip(this.isEditing ? draft.classes : unpacked(this.album)),
    );
  }

  /** Comparing takes every pixel, so it is not done again at each move of a slider. */
  #isDraftTrained() {
    const [{ classes }, { album }] = [draft, this];
    if (this.#compared.classes !== classes || this.#compared.album !== album) {
      this.#compared = { classes, album, isSame: areIn(classes, album) };
    }
    return this.#compared.isSame;
  }

  show() {
    const { isEditing, album, digest } = this;
    if (isEditing === undefined) return;
    const { counts = [], note, doubt } = (!isEditing && this.split) || {};
    this.root.dataset.open = isEditing;
    this.editor.element.hidden = this.train.hidden = !isEditing;
    if (isEditing) this.editor.show(this.colour.control.checked);
    const counted = ([name, size]) => el("span", {}, el("b", {}, name), `: ${count(size)}`);
    this.summary.replaceChildren(...(isEditing ? [STEPS] : counts.map(counted)));
    showText(this.note, note);
    this.summary.title = note ?? "";
    const isUnsaved = draft.isUnsaved || hasUnsavedAlbum();
    showText(
      this.warning,
      [digest && !album && MISSING, doubt, isUnsaved && UNSAVED].filter(Boolean).join(" "),
    );
    this.toggle.hidden = !album;
    setText(this.toggle, isEditing ? "Close" : "Edit");
    this.download.disabled = isEditing && !total(draft.classes);
    const hasOthers = isEditing || total(draft.classes);
    this.differs.hidden = !(hasOthers && album) || this.#isDraftTrained();
    this.back.hidden = !isEditing;
    setText(this.differs.firstChild, DIFFERS[isEditing ? "open" : "folded"]);
  }
}
