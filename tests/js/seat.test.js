import "./browser.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { go } from "../../static/lib/address.js";
import { note, setWho } from "../../static/lib/homework.js";
import { connection } from "../../static/lib/transport.js";
import { plainAnswer } from "../../static/site/replay.js";

const settled = () => new Promise(setImmediate);
const [reports, plan] = [[], { lesson: "line", moved: 1 }];
connection.carry = async (request) => {
  if (request.view !== "seat") return new Promise(() => {});
  reports.push(request);
  if (request.room === "unknown") return plainAnswer({ waiting: true });
  return plainAnswer(request.leaving || request.room === "typo" ? { ended: "Left." } : plan);
};
const { changeSeat, seat } = await import("../../static/board/member.js");

async function open(link, path = "/Lessons") {
  go(link, { path });
  await settled();
}

test("a first guess stands after leaving and joining again", async () => {
  await open("room=a");
  assert.equal(seat().isNew, false);
  await open("lesson=line&guess=1");
  changeSeat({ leaving: true });
  await settled();
  assert.equal(seat(), null);
  await open("room=a");
  await open("lesson=line&guess=3");
  assert.deepEqual(reports.at(-1).work, { line: { guess: 1 } });
});

test("joining a second room leaves the first, and takes no work along", async () => {
  reports.length = 0;
  await open("room=b");
  const left = reports.filter(({ leaving }) => leaving).map(({ room }) => room);
  assert.deepEqual([left, seat().code, seat().work], [["a"], "b", {}]);
});

test("a mistyped code leaves a student in their room", async () => {
  reports.length = 0;
  await open("room=typo");
  assert.deepEqual([seat().code, reports.some(({ leaving }) => leaving)], ["b", false]);
});

test("so do two, though the first was not yet given up", async () => {
  await open("room=unknown");
  await open("room=typo");
  assert.equal(seat().code, "b");
});

test("a room does not count homework, and its moves do not interrupt it", async () => {
  await open("homework=A", "/Homework");
  setWho({ student: "a" });
  note("seeds", "line", "5");
  await open("lesson=line&guess=2&deal=5&homework=A");
  dispatchEvent(new CustomEvent("challengemet", { detail: "line" }));
  assert.deepEqual(seat().work, {});
  await open("homework=A&worksheet=1&stage=2", "/Homework");
  Object.assign(plan, { lesson: "dropout", moved: 2 });
  changeSeat({ name: "A" }); // which is news, and so is reported at once
  await settled();
  assert.deepEqual([seat().moved, location.pathname], [2, "/Homework"]);
});
