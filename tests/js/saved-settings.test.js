import "./browser.js";
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { SavedSettings } from "../../static/lessons/saved-settings.js";
import { edit, go, link, onEdit, parameters } from "../../static/lib/address.js";
import { progress, settingsOf } from "../../static/lib/lessons.js";
import { dismiss, onNotices } from "../../static/lib/notice.js";
import { remember } from "../../static/lib/storage.js";
import { connection } from "../../static/lib/transport.js";
import { plainAnswer } from "../../static/site/replay.js";

let [keeper, notices] = [null, []];
onEdit(() => keeper.keepEdit());
onNotices((shown) => {
  notices = shown;
});
const saved = () => settingsOf(progress("line"));
const replacement = () => notices.find(({ text }) => text.includes("were saved"));

/** As Python does: an edit to a number is carried out, and any other is refused. */
connection.carry = async (request) => {
  const all = new URLSearchParams(request.link);
  const typed = all.get("set_hidden");
  if (Number(typed)) all.set("my_hidden", typed);
  for (const name of ["set_hidden", "set_undo"]) all.delete(name);
  const notice = typed && !Number(typed) ? "Not changed" : "";
  const own = String(new URLSearchParams([...all].filter(([name]) => name !== "my_hidden")));
  return plainAnswer({ link: String(all), own, recipe: all.get("my_hidden"), notice, undo: null });
};

async function after(act) {
  act();
  const asked = link();
  await new Promise(setImmediate);
  keeper.hear({ name: "line", guess: Number(parameters().get("guess")), link: link() }, asked);
}
const type = (text) => after(() => edit({ set_hidden: text }));

function open(rest) {
  keeper = new SavedSettings();
  return after(() => go(`lesson=line&guess=1&${rest}`));
}

beforeEach(async () => {
  for (const notice of notices) dismiss(notice);
  remember({ lessons: {} });
  await open("my_hidden=9");
});

test("a student's own edits are saved without a word", async () => {
  assert.equal(saved(), "my_hidden=9");
  await type("4");
  assert.deepEqual([saved(), notices], ["my_hidden=4", []]);
});

for (const rest of ["", "my_hidden=5"]) {
  test(`neither opening the link "${rest}" nor a refused edit replaces them`, async () => {
    await open(rest);
    assert.equal(saved(), "my_hidden=9");
    await type("abc");
    assert.deepEqual([saved(), replacement()], ["my_hidden=9", undefined]);
  });

  test(`an edit at "${rest}" does, and its Undo outlasts further edits and refusals`, async () => {
    await open(rest);
    for (const text of ["3", "7", "x"]) await type(text);
    assert.equal(saved(), "my_hidden=7");
    await after(replacement().undo);
    assert.equal(saved(), "my_hidden=9");
  });
}

test("edits on the projector leave hidden settings alone", async () => {
  await open("projector=1");
  await type("3");
  assert.deepEqual([saved(), replacement()], ["my_hidden=9", undefined]);
});

test("the Undo goes on the way back to the question, which has no settings", async () => {
  await open("");
  await type("3");
  assert.ok(replacement());
  await after(() => go("lesson=line"));
  assert.equal(replacement(), undefined);
});
