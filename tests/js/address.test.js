import assert from "node:assert/strict";
import { test } from "node:test";
import { go, onAddress, onPlace } from "../../static/lib/address.js";
import { connection } from "../../static/lib/transport.js";
import { Carrier } from "../../static/site/carrier.js";
import { Python } from "../../static/site/python.js";
import { plainAnswer } from "../../static/site/replay.js";

globalThis.location = new URL("http://127.0.0.1/");
const move = (_, __, url) => {
  globalThis.location = new URL(url, location);
};
globalThis.history = { pushState: move, replaceState: move };

const settled = () => new Promise(setImmediate);

test("a follower that an earlier one has stopped hears nothing more", async () => {
  connection.carry = async ({ link }) => plainAnswer({ link, notes: [] });
  const heard = [];
  for (const on of [onAddress, onPlace]) {
    const stopFrame = on(() => {
      stopPage();
      stopFrame();
    });
    const stopPage = on(() => heard.push(on.name));
  }
  go("", { path: "/Lessons" });
  await settled();
  assert.deepEqual(heard, []);
});

test("a run that was given up does not go on waiting for Python", async () => {
  const python = Object.assign(new Python({}, () => {}), { start() {} });
  const [carrier, asking] = [new Carrier({ passive: [] }, python), new AbortController()];
  const carrying = carrier.carry({ view: "run", link: "set_width=9" }, asking.signal);
  asking.abort();
  await assert.rejects(carrying);
  assert.equal(python.isAwaited, false);
});
