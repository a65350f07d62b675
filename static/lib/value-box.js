/** A slider's value, which can also be typed. Python reads the text, and says if it will not do. */

import { el } from "./dom.js";

export class ValueBox {
  #isTyping = false;

  /** @param {(text: string) => void} enter */
  constructor(enter) {
    this.element = el("input", {
      class: "gn-value",
      inputmode: "decimal",
      autocomplete: "off",
      title: "Type a value",
      onfocus: () => this.element.select(),
      oninput: () => {
        this.#isTyping = true;
        this.#fit();
      },
      onblur: () => this.#isTyping && this.#restore(),
      onkeydown: ({ key }) => {
        if (key === "Escape") this.#restore();
        if (key === "Enter") this.element.blur(); // so that Space plays again
      },
      onchange: () => {
        const text = this.element.value.trim();
        if (!text || text === this.text) return this.#restore();
        this.#isTyping = false;
        enter(text);
      },
    });
  }

  #restore() {
    this.#isTyping = false;
    this.element.value = this.text;
    this.#fit();
  }

  #fit() {
    this.element.style.setProperty("--characters", Math.min(this.element.value.length, 10));
  }

  show(label, text) {
    this.text = text;
    this.element.ariaLabel = `Type a value for ${label}`;
    if (!this.#isTyping) this.#restore();
  }
}
