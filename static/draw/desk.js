/**
 * What is on the pad, and what was there before, for Undo. The tab's storage holds both as
 * `desk: {now, past}`. Each state has its `strokes`, and the `choices` that it puts in the address.
 */

import { edit, parameters } from "../lib/address.js";
import { tab } from "../lib/storage.js";

const MOST_UNDONE = 60;
const SOURCES = ["picture", "digit"]; // either is shown in place of the strokes
const SHOWN = [...SOURCES, "crop"];
const BLANK = { strokes: [], choices: { picture: null, digit: null, crop: null } };

function chosen(names) {
  return Object.fromEntries(names.map((name) => [name, parameters().get(name)]));
}

function isState(state) {
  const isStroke = (stroke) =>
    Array.isArray(stroke) && stroke.length && stroke.every(Array.isArray);
  return Array.isArray(state?.strokes) && state.strokes.every(isStroke) && state.choices;
}

export class Desk {
  /** @param {string[]} switches the parameters that change a digit, which Clear removes */
  constructor(switches) {
    const { now, past } = tab.read().desk ?? {};
    this.switches = switches;
    this.now = isState(now) ? now : BLANK;
    this.past = Array.isArray(past) ? past.filter(isState) : [];
  }

  /** "picture", "digit", or undefined for the strokes. */
  get source() {
    return SOURCES.find((name) => this.now.choices[name]);
  }

  /** The strokes that are on show. */
  get strokes() {
    return this.source ? [] : this.now.strokes;
  }

  /** Whether Clear would change nothing. */
  get isClear() {
    const isSwitched = this.switches.some((name) => parameters().has(name));
    return !this.source && !this.strokes.length && !isSwitched;
  }

  /** Take in a picture, a crop or a test digit that the address has gained or lost. */
  follow() {
    const choices = chosen(SHOWN);
    if (SHOWN.some((name) => choices[name] !== (this.now.choices[name] ?? null))) {
      this.keep({ strokes: this.now.strokes, choices }, [...this.past, this.now]);
    }
  }

  add(stroke) {
    this.show({ ...BLANK, strokes: [...this.strokes, stroke] }, [...this.past, this.now]);
  }

  clear() {
    if (this.isClear) return;
    const before = { ...this.now, choices: chosen([...SHOWN, ...this.switches]) };
    const choices = Object.fromEntries(Object.keys(before.choices).map((name) => [name, null]));
    this.show({ strokes: [], choices }, [...this.past, before]);
  }

  undo() {
    if (this.past.length) this.show(this.past.at(-1), this.past.slice(0, -1));
  }

  show({ strokes, choices }, past) {
    const shown = Object.fromEntries(SHOWN.map((name) => [name, choices[name] ?? null]));
    this.keep({ strokes, choices: shown }, past);
    edit({ ...choices, ...shown, pick: null });
  }

  keep(now, past) {
    Object.assign(this, { now, past: past.slice(-MOST_UNDONE) });
    tab.write({ desk: { now, past: this.past } });
  }
}
