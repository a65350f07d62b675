/** What is on every page: notes, downloads, and the go-between for Streamlit's own widgets. */

import { changed, edit, go, link, onPlace } from "../lib/address.js";
import { el, setText } from "../lib/dom.js";
import { onRemember, remembered } from "../lib/storage.js";
import { Channel, connection } from "../lib/transport.js";
import { View } from "../lib/view.js";
import { download } from "./downloads.js";
import { keepPlace, linkFor, picking } from "./navigation.js";
import { NoticeLine } from "./notice-line.js";
import { attach, rerun } from "./streamlit.js";

const HEARTBEAT_MS = 60_000;
const done = new Set(); // a command comes again with every rerun, and is carried out once

function open(page, text) {
  go(text, { path: page.pathname });
  rerun();
}

attach(linkFor, open);
keepPlace();
if (remembered().seat) import("../board/member.js"); // a student stays in a room on every page
// While a page is open, the server keeps its visitor's uploads.
const heartbeat = new Channel();
setInterval(() => heartbeat.ask({ view: "keep" }), HEARTBEAT_MS);

export default class Shell extends View {
  constructor(root, options) {
    super(root);
    const notes = el("div", { class: "gn-notes", role: "alert", hidden: "" });
    const offline = el("p", { class: "gn-download", role: "status", hidden: "" });
    const line = this.own(new NoticeLine(rerun));
    root.append(notes, el("div", { class: "gn-tray" }, offline, line.element));
    connection.onReach = (isReached) => {
      offline.hidden = isReached;
      setText(offline, isReached ? "" : "Reconnecting. Your changes are kept until then.");
    };
    const showNotes = (place) => {
      notes.replaceChildren(...place.notes.map((note) => el("p", {}, note)));
      notes.hidden = !place.notes.length;
    };
    this.stops.push(onPlace(showNotes));
    this.stops.push(onRemember(() => this.report()));
    this.update(options);
  }

  /** @param options as ui/shell/browser.py sends them, with `tell(name, value)` to answer it */
  update(options) {
    this.options = options;
    for (const { id, ...command } of options.commands) {
      if (!done.has(id)) this.obey(command);
      done.add(id);
    }
    this.report();
  }

  obey(command) {
    if (command.download) download(command.title, command.download);
    if (command.page !== undefined) {
      const page = new URL(command.page || "./", document.baseURI);
      open(page, changed(command.link ?? linkFor(page), command.changes ?? {}));
    }
    if (command.edit) {
      const [before, dataset] = [link(), command.edit.set_dataset];
      edit({ ...command.edit, ...(dataset && picking(dataset)) }, { replace: command.replace });
      if (link() !== before) rerun();
    }
  }

  /** Tell the page what it asked to know of the browser's storage, unless it knows already. */
  report() {
    const { wanted, known, tell } = this.options;
    const memory = remembered();
    const values = JSON.stringify(Object.fromEntries(wanted.map((name) => [name, memory[name]])));
    if (wanted.length && values !== known) tell("memory", values);
  }
}
