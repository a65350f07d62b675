/**
 * The lesson that a teacher is making: the `values` of its file, and that file's name if it was
 * opened from one. The browser keeps it from the first edit on, in place of the one before.
 */

import { remember, remembered } from "../lib/storage.js";

function stored() {
  const { draft } = remembered();
  return draft?.values?.constructor === Object ? draft : null;
}

export class Draft {
  /** @param {() => void} onEdit */
  constructor(onEdit) {
    const kept = stored();
    Object.assign(this, { onEdit, held: kept, kept });
  }

  get isKept() {
    return this.kept !== null && this.held === this.kept;
  }

  get values() {
    return this.held?.values;
  }

  /** The value at a place such as `predict.options`. */
  get(place) {
    return place.split(".").reduce((table, key) => table?.[key], this.values);
  }

  /** Change the values at some places. `undefined` removes one. */
  set(changes) {
    const values = structuredClone(this.values);
    for (const [place, value] of Object.entries(changes)) {
      const keys = place.split(".");
      const last = keys.pop();
      const table = keys.reduce((outer, key) => outer[key], values);
      if (value === undefined) delete table[last];
      else table[last] = value;
    }
    this.replace({ ...this.held, values }, true);
    this.onEdit();
  }

  /** Hold another draft. One with nothing of the teacher's in it need not be kept. */
  replace(held, isKept) {
    this.held = held;
    if (!isKept) return;
    this.kept = held;
    remember({ draft: held });
  }

  /** Take what another tab has kept, and say whether it was new. */
  catchUp() {
    const isNew = stored() !== null && JSON.stringify(stored()) !== JSON.stringify(this.kept);
    if (isNew) this.held = this.kept = stored();
    return isNew;
  }
}
