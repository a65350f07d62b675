import assert from "node:assert/strict";
import { test } from "node:test";
import { unpack } from "../../static/lib/wire.js";
import { plainAnswer } from "../../static/site/replay.js";
import { Router } from "../../static/site/routing.js";

/** A router whose two sides sign their answers, and add whatever is in their `says`. */
function routed(state = { isReady: true }) {
  const server = { says: {}, asked: [] };
  const python = { ...state, says: {}, needsApp: "This needs the app." };
  python.carry = async () => python.says && plainAnswer({ by: "browser", ...python.says });
  const router = new Router(python, async (request) => {
    server.asked.push(request);
    if (!server.says) throw new Error("out of reach");
    return plainAnswer({ by: "server", ...server.says });
  });
  const who = async (view, link = "", more = {}) =>
    unpack(await router.carry({ view, link, ...more })).header.by;
  return { server, python, who };
}

test("built-in data sets train in the browser, and the server keeps the rest", async () => {
  const { who } = routed();
  const table = "dataset=table&table=abc";
  const cases = {
    browser: [
      ["run", "dataset=mnist&model=abc"],
      ["run", `${table}&set_dataset=moons`],
      ["preview"],
      ["walk", "network=run"],
      ["pins", "pin=dataset%3Dxor"],
      ["save", "", { kind: "model" }],
      ["sweep-file", "", { kind: "csv" }],
      ["homework", "", { student: "a1" }],
      ["reader", "dataset=mnist"],
    ],
    server: [
      ["place"],
      ["seat"],
      ["marks"],
      ["exercises"],
      ["run", table],
      ["run", "set_dataset=table"],
      ["walk", "sheet=3"],
      ["pins", `pin=${encodeURIComponent(table)}`],
      ["save", "", { kind: "animation" }],
      ["save", "", { kind: "frameworks" }],
      ["sweep-file", "", { kind: "png" }],
      ["homework"],
      ["pad", "picture=abc"],
      ["mistakes", "model=abc"],
    ],
  };
  for (const [side, requests] of Object.entries(cases)) {
    for (const request of requests) assert.equal(await who(...request), side, String(request));
  }
});

test("the server finishes a run that it began, and is not asked again after that", async () => {
  const { server, python, who } = routed({ isReady: false });
  assert.equal(await who("run", "seed=1"), "server");
  assert.equal(await who("preview", "seed=1"), "browser");
  python.isReady = true;
  assert.equal(await who("run", "seed=1&at=5"), "server");
  server.says = { declined: true };
  for (const link of ["seed=2", "seed=3"]) assert.equal(await who("run", link), "browser");
  const asked = server.asked.map(({ isLoading, begun }) => [isLoading, begun]);
  assert.deepEqual(asked, [
    [true, undefined],
    [false, "seed=1"],
    [false, "seed=1&at=5"],
  ]);
});

test("Python takes over a run from a server that is out of reach", async () => {
  const { server, python, who } = routed({ isReady: false });
  await who("run");
  [python.isReady, server.says] = [true, null];
  assert.equal(await who("run"), "browser");
});

test("what the browser's Python cannot do goes to the server", async () => {
  const { python, who } = routed();
  python.says = { problem: "No such table.", gone: true };
  assert.equal(await who("run"), "server");
  python.says = { problem: python.needsApp };
  assert.equal(await who("pad"), "server");
  python.says = {};
  assert.deepEqual([await who("reader"), await who("run")], ["server", "browser"]);
  python.says = null; // it failed while the request waited
  assert.equal(await who("run"), "server");
});
