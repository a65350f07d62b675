import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const FIXTURE = readFileSync(new URL("../fixtures/storage-v1.json", import.meta.url), "utf8");
let visits = 0;

/** A new page, in a browser whose storage holds a text. */
async function visit(text) {
  const store = { text, getItem: () => store.text };
  store.setItem = (_, value) => Object.assign(store, { text: value });
  Object.defineProperty(globalThis, "localStorage", { value: store, configurable: true });
  return { store, ...(await import(`../../static/lib/storage.js?${visits++}`)) };
}

test("version 1 opens whole, and a change keeps the rest", async () => {
  const { store, remember, remembered } = await visit(FIXTURE);
  assert.deepEqual(remembered(), JSON.parse(FIXTURE));
  remember({ solved: [] });
  assert.deepEqual(JSON.parse(store.text), { ...JSON.parse(FIXTURE), solved: [] });
});

test("damaged storage gives a fresh start, and a newer version's is left alone", async () => {
  for (const text of ["{", '{"version": 1, "pins": 7}', '{"version": 2, "pins": ["x"]}']) {
    const { store, remember, remembered } = await visit(text);
    assert.deepEqual(remembered().pins, []);
    remember({ solved: ["line"] });
    assert.deepEqual(remembered().solved, ["line"]);
    assert.equal(store.text === text, text.includes("2"));
  }
});
