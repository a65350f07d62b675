/** The editor: a plain text box, whose place CodeMirror takes if it comes. */

import { el } from "../lib/dom.js";

const INDENT = "    ";
const LABEL = "Your Python code";
const MODE = { name: "python", version: 3 };
const KEYS = {
  Tab: (mirror) => mirror.execCommand(mirror.somethingSelected() ? "indentMore" : "insertSoftTab"),
  "Shift-Tab": "indentLess",
  "Ctrl-/": (mirror) => mirror.toggleComment({ indent: true }),
  "Cmd-/": (mirror) => mirror.toggleComment({ indent: true }),
};

export class Editor {
  #mirror = null;
  #documents = new Map(); // by name, so that each exercise has its own history for Undo
  #name = null;
  #marked = null;
  #isLeaving = false;

  /** @param {{onType: (text: string) => void, onCheck: () => void}} listeners */
  constructor({ onType, onCheck }) {
    Object.assign(this, { onType, onCheck });
    this.box = el("textarea", {
      "aria-label": LABEL,
      spellcheck: "false",
      autocapitalize: "off",
      autocorrect: "off",
      oninput: () => onType(this.text),
    });
    this.element = el("div", { class: "gn-editor" }, this.box);
    this.element.addEventListener("keydown", (event) => this.#onKey(event), true);
    this.element.addEventListener("focusout", () => {
      this.#isLeaving = false;
    });
  }

  get text() {
    return this.#mirror?.getValue() ?? this.box.value;
  }

  /** Tab indents, except straight after Escape, when it moves the focus as usual. */
  #onKey(event) {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    const isLeaving = this.#isLeaving;
    if (key !== "Shift") this.#isLeaving = key === "Escape";
    if (key === "Tab" && isLeaving) return event.stopPropagation();
    if (key === "Enter" && (ctrlKey || metaKey)) {
      event.preventDefault();
      event.stopPropagation();
      return this.onCheck();
    }
    if (this.#mirror || shiftKey || ctrlKey || metaKey || altKey) return;
    const line = this.box.value.slice(0, this.box.selectionStart).split("\n").at(-1);
    const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? INDENT : "");
    if (key !== "Tab" && key !== "Enter") return;
    event.preventDefault();
    if (key === "Tab") this.box.selectionEnd = this.box.selectionStart;
    document.execCommand("insertText", false, key === "Tab" ? INDENT : `\n${indent}`); // undoable
  }

  /** Have CodeMirror go on from where the text box is. */
  upgrade(CodeMirror) {
    if (this.#mirror || !CodeMirror) return;
    const { value, selectionStart, selectionEnd } = this.box;
    const hadFocus = document.activeElement === this.box;
    const mirror = CodeMirror((made) => this.box.replaceWith(made), {
      value,
      mode: MODE,
      indentUnit: INDENT.length,
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      extraKeys: KEYS,
      screenReaderLabel: LABEL,
    });
    mirror.setSelection(mirror.posFromIndex(selectionStart), mirror.posFromIndex(selectionEnd));
    mirror.on("change", (_, { origin }) => {
      this.mark(null);
      if (origin !== "setValue") this.onType(this.text);
    });
    new ResizeObserver(() => mirror.refresh()).observe(this.element);
    [this.#mirror, this.Doc] = [mirror, CodeMirror.Doc];
    this.#documents.set(this.#name, mirror.getDoc());
    if (hadFocus) mirror.focus();
  }

  /** Show an exercise's text. In CodeMirror, Undo brings back any text that it replaces. */
  show(name, text) {
    if (this.#mirror && name !== this.#name) {
      this.mark(null);
      if (!this.#documents.has(name)) this.#documents.set(name, this.Doc(text, MODE));
      this.#mirror.swapDoc(this.#documents.get(name));
    }
    this.#name = name;
    if (text === this.text) return;
    if (this.#mirror) this.#mirror.setValue(text);
    else this.box.value = text;
  }

  /** Mark the line of an error, counting from 1, until the next edit. Null takes the mark away. */
  mark(line) {
    const mirror = this.#mirror;
    if (this.#marked) mirror.removeLineClass(this.#marked, "wrap", "gn-error-line");
    this.#marked = null;
    if (!mirror || !line) return;
    const index = Math.min(line, mirror.lineCount()) - 1;
    this.#marked = mirror.addLineClass(index, "wrap", "gn-error-line");
    const middle = mirror.heightAtLine(index, "local") - this.element.clientHeight / 2;
    mirror.scrollTo(null, middle);
  }

  /** Put the cursor at the end of a line. */
  goTo(line) {
    (this.#mirror ?? this.box).focus();
    if (this.#mirror) return this.#mirror.setCursor(line - 1);
    const end = this.text.split("\n").slice(0, line).join("\n").length;
    this.box.setSelectionRange(end, end);
  }
}
