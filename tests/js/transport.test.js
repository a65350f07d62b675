import assert from "node:assert/strict";
import { test } from "node:test";
import { Channel, connection } from "../../static/lib/transport.js";
import { Previews } from "../../static/train/previews.js";

function packed(header) {
  const text = new TextEncoder().encode(JSON.stringify({ header, arrays: [["a", "int8", [2]]] }));
  return Uint8Array.of(...new Uint8Array(Uint32Array.of(text.length).buffer), ...text, 3, 255);
}

/** A carrier whose requests are answered by hand, in any order. */
function byHand() {
  const calls = [];
  connection.carry = (request, signal) =>
    new Promise((resolve, reject) => {
      calls.push({ request, signal, reject, answer: (header) => resolve(packed(header)) });
    });
  return calls;
}

const settled = () => new Promise(setImmediate);

test("a late answer to an older request is dropped, and that request aborted", async () => {
  const [calls, channel] = [byHand(), new Channel()];
  const [older, newer] = [channel.ask({ view: "a" }), channel.ask({ view: "b" })];
  calls[1].answer({ from: "b" });
  calls[0].answer({ from: "a" });
  assert.equal(await older, null);
  assert.deepEqual(await newer, { header: { from: "b" }, arrays: { a: Int8Array.of(3, -1) } });
  assert.ok(calls[0].signal.aborted && calls[0].request.number < calls[1].request.number);
  assert.equal(channel.busy, false);
});

test("a request is repeated until the server is back", async () => {
  const [reached, outcomes] = [[], [false, true]];
  connection.onReach = (isReached) => reached.push(isReached);
  connection.carry = async () => (outcomes.shift() ? packed({ ok: 1 }) : Promise.reject());
  assert.equal((await new Channel().ask({})).header.ok, 1);
  assert.deepEqual(reached, [false, true]);
});

test("a cancelled request is not repeated", async () => {
  const [calls, channel] = [byHand(), new Channel()];
  const asking = channel.ask({});
  channel.cancel();
  calls[0].reject(new Error("aborted"));
  assert.deepEqual([await asking, calls.length], [null, 1]);
});

test("previews follow the hand, and a value already seen needs no request", async () => {
  const [calls, previews] = [byHand(), new Previews()];
  const stops = ["0", "1", "2", "3"];
  const at = (place) => previews.follow({ edit: "l2", stops, at: place, from: 0 }, "seed=1", null);
  const still = (run) => ({ run, scene: { stops: [0] }, frames: [{ step: 0 }] });
  for (const place of [1, 2, 3]) assert.equal(at(place).state, "waiting");
  const asked = calls.map(({ request, signal }) => [request.link.at(-1), signal.aborted].join());
  assert.deepEqual(asked, ["1,false", "2,true", "3,false"]);

  calls[0].answer(still("one"));
  await settled();
  assert.deepEqual([at(3).still.run, at(3).state], ["one", "waiting"]);
  calls[2].answer({ dropped: true });
  await settled();
  assert.equal(at(3).state, "dropped");
  const before = calls.length;
  assert.deepEqual([at(1).still.run, at(1).state, at(0).still], ["one", "ready", undefined]);
  assert.equal(calls.length, before);
});

/** Lambda is held. `answer` comes so many ms after its request. */
function holding(context) {
  const [calls, previews] = [byHand(), new Previews()];
  const stops = ["0", "0.5", "1", "2", "3", "4"];
  const still = (run) => ({ run, value: run, scene: { stops: [0] }, frames: [{ step: 0 }] });
  let now = 0;
  context.mock.method(performance, "now", () => now);
  return {
    calls,
    still,
    all: { scene: {}, values: stops.map(still) },
    at: (place) => previews.follow({ edit: "l2", stops, at: place, from: 0 }, "", null),
    asked: () => calls.map(({ request }) => request.slider ?? request.link.split("=")[1]),
    async answer(header, ms = 400) {
      now += ms;
      calls.at(-1).answer(header);
      await settled();
    },
  };
}

test("the first value goes ahead of the stack, which then gives all the others", async (context) => {
  const { calls, still, all, at, asked, answer } = holding(context);
  at(0);
  await answer({ share: 0.7 });
  at(0);
  at(1);
  assert.ok(calls[1].signal.aborted);
  await answer(still("0.5"));
  for (const place of [2, 3]) assert.equal(at(place).still.run, "0.5");
  await answer({ share: 0.9 });
  at(3);
  await answer(all);
  assert.equal([1, 2, 4, 5].map((place) => at(place).still.run).join(), "0.5,1,3,4");
  assert.deepEqual(asked(), ["l2", "l2", "0.5", "l2", "l2"]);
});

test("a slow stack takes turns with the values that the hand passes or rests on", async (context) => {
  const { still, at, asked, answer } = holding(context);
  const turns = [
    [1, still("0.5")],
    [2, { share: 0.1 }],
    [3, still("2")], // the stack needs nine runs' time
    [4, { share: 0.45 }],
    [5, { share: 0.6 }], // it needs under three, and the hand is moving
    [5, still("4")], // it needs two, and the hand rests
  ];
  for (const [place, header] of turns) {
    at(place);
    await answer(header);
  }
  assert.deepEqual(asked(), ["0.5", "l2", "2", "l2", "l2", "4"]);
});

test("values that cannot be stacked are fetched outward from the hand, until one is dropped", async () => {
  const [calls, previews] = [byHand(), new Previews()];
  const held = { edit: "width", stops: [..."0123456789"], at: 3, from: 3 };
  const still = { scene: { stops: [0] }, frames: [{ step: 0 }] };
  for (const header of [{ values: [] }, ...Array(7).fill(still), { dropped: true }, still]) {
    previews.follow(held, "", null);
    calls.at(-1).answer(header);
    await settled();
  }
  assert.equal(calls.map(({ request }) => request.link.at(-1)).join(""), "24150678");
});
