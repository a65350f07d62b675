/** What the browser keeps for a visitor. docs/architecture.md gives the format. */

const KEY = "glassnet";
const VERSION = 1;

/** Storage that falls back on this page's memory where it is blocked, full, or a newer version's. */
class Store {
  constructor(name, blank) {
    Object.assign(this, { name, blank, unsaved: null });
  }

  stored() {
    try {
      return JSON.parse(globalThis[this.name].getItem(KEY));
    } catch {
      return null;
    }
  }

  read() {
    const [stored, blank] = [this.stored(), this.blank()];
    if (this.unsaved) return this.unsaved;
    if (stored?.version !== VERSION) return blank;
    const fits = (name) =>
      !(name in blank) || stored[name]?.constructor === blank[name].constructor;
    return {
      ...blank,
      ...Object.fromEntries(Object.entries(stored).filter(([name]) => fits(name))),
    };
  }

  write(changes) {
    this.unsaved = { ...this.read(), ...changes, version: VERSION };
    try {
      if (this.stored()?.version > VERSION) return;
      globalThis[this.name].setItem(KEY, JSON.stringify(this.unsaved));
      this.unsaved = null;
    } catch {
      // It stays in `unsaved`.
    }
  }
}

const lasting = new Store("localStorage", () => ({
  token: "",
  pins: [],
  painting: "",
  solved: [],
  lessons: {},
}));
/** What this tab alone keeps: `read()` and `write(changes)`. */
export const tab = new Store("sessionStorage", () => ({
  run: "",
  pages: {},
  left: {},
  sketch: [],
  erased: [],
  editions: {},
}));
const listeners = new Set();

function announce() {
  for (const listener of [...listeners]) listener();
}
globalThis.addEventListener?.("storage", announce); // from another tab

/** All that outlasts the tab. The `token` names this visitor's uploads, and is in no link. */
export function remembered() {
  if (!lasting.read().token) lasting.write({ token: randomHex(32) });
  return lasting.read();
}

/** Change some of what is remembered. */
export function remember(changes) {
  lasting.write(changes);
  announce();
}

/** Whether what is remembered will be lost with this page, as storage is blocked or full. */
export const isUnsaved = () => Boolean(lasting.unsaved);

/** Hear of every change to what is remembered. Returns a function that stops that. */
export function onRemember(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A random text of so many hexadecimal digits, which must be an even number. */
export function randomHex(digits) {
  const bytes = crypto.getRandomValues(new Uint8Array(digits / 2));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
