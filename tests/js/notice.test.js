import "./browser.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { go } from "../../static/lib/address.js";
import { dismiss, onNotices } from "../../static/lib/notice.js";
import { pin, unpin } from "../../static/lib/pinned.js";
import { connection } from "../../static/lib/transport.js";
import { plainAnswer } from "../../static/site/replay.js";

let [shown, asked] = [[], null];
onNotices((notices) => {
  shown = notices;
});

/** Go to a link, of which Python says this. */
async function answered(link, header = {}) {
  connection.carry = async (request) => {
    asked = request;
    return plainAnswer({ link, recipe: link, notes: [], notice: "", undo: null, ...header });
  };
  go(link);
  await new Promise(setImmediate);
}

test("a slider's series goes back to Python until its notice is dismissed", async () => {
  const dropped = { notice: "Dropped.", undo: "a", series: { moving: "width", since: "a" } };
  await answered("hidden=7", dropped);
  await answered("hidden=6", dropped);
  assert.deepEqual([asked.since, shown.length], ["a", 1]);
  dismiss(shown[0]);
  await answered("hidden=5");
  assert.deepEqual([asked.since, shown], [undefined, []]);
});

test("the Undo of a sixth pin goes when the pins change again", async () => {
  await answered("hidden=1");
  for (const link of "abcdef") pin(link);
  assert.equal(shown.length, 1);
  unpin("c");
  assert.deepEqual(shown, []);
});
