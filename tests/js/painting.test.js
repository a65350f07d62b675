import "./browser.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { edit, go, onEdit } from "../../static/lib/address.js";
import { remembered } from "../../static/lib/storage.js";
import { connection } from "../../static/lib/transport.js";
import { keepPlace, linkFor } from "../../static/shell/navigation.js";

connection.carry = () => new Promise(() => {}); // so the edits stay in every step of the history
keepPlace();

const kept = () => remembered().painting;
const paint = (...points) => edit({ set_added: points.join() });

test("Back brings back a painting that was cleared, and takes no points away", () => {
  go("dataset=painted");
  paint("1:1:1");
  paint("1:1:1", "0.5:0:0");
  const painting = kept();
  paint();
  assert.equal(kept(), "dataset=painted&set_added=");
  paint("2:2:0");
  history.back();
  for (let step = 0; step < 3; step++) {
    history.back();
    assert.equal(kept(), painting);
  }
});

test("someone else's painting is not kept, though it has more points", () => {
  const mine = kept();
  go("dataset=painted&added=1:1:1,2:2:0,1:2:0");
  go("dataset=moons");
  history.back();
  assert.equal(kept(), mine);
});

test("an edit is heard as it is made, and not again on the way Back", () => {
  let heard = 0;
  onEdit(() => heard++);
  edit({ set_seed: 1 });
  go("seed=2");
  history.back();
  assert.equal(heard, 1);
});

test("an Undo that Python has yet to answer goes along to another page", () => {
  go("hidden=4&off=1:1");
  edit({ set_width: 6 });
  go("hidden=4&off=1:1&set_undo=1");
  const along = new URLSearchParams(linkFor({ pathname: "/Compare" }));
  assert.deepEqual([along.get("off"), along.has("set_width")], ["1:1", false]);
});

test("an edit that Python has yet to answer outlasts a visit to the lessons", () => {
  go("");
  edit({ set_depth: 2 });
  go("lesson=line&guess=1&set_width=3", { path: "/Lessons" });
  const along = new URLSearchParams(linkFor({ pathname: "/" }));
  assert.deepEqual([along.get("set_depth"), along.has("set_width")], ["2", false]);
});

test("an unanswered edit goes along to the next page, unless it is a sweep's", () => {
  go("dataset=xor", { path: "/Compare" });
  edit({ set_l2: "0.1", set_sweep_rows: "activation" });
  const carried = new URLSearchParams(linkFor({ pathname: "Draw" }));
  assert.deepEqual([carried.get("set_l2"), carried.has("set_sweep_rows")], ["0.1", false]);
});
