import assert from "node:assert/strict";
import { test } from "node:test";
import { Playback } from "../../static/running/playback.js";

const STOPS = [0, 1, 2, 5, 10, 20, 50, 100];

/** The answer that holds some frames, each with one weight: its step. */
function answer(first, last, end) {
  const steps = STOPS.slice(first, last);
  const frames = steps.map((step) => ({ step }));
  const header = { run: "r", scene: { stops: STOPS, pace: 2 }, first, frames, end };
  return { header, arrays: { weights: Float32Array.from(steps) } };
}

function opened(frames) {
  const playback = new Playback(answer(0, frames));
  playback.receive(answer(0, frames));
  return playback;
}

test("it plays at its pace, waits for frames, and asks before it runs out", () => {
  const playback = opened(4);
  assert.equal(playback.wanted(1), 0);
  playback.advance(0.75, 1);
  assert.deepEqual([playback.cursor, playback.step, playback.wanted(1)], [1.5, 1, 5]);
  playback.advance(60, 1);
  assert.deepEqual([playback.index, playback.playing, playback.atEnd], [3, true, false]);
});

test("frames that come twice are kept once, and those that leave a gap not at all", () => {
  const playback = opened(3);
  playback.receive(answer(5, 7));
  playback.receive(answer(1, 5));
  const weights = playback.frames.map((frame) => frame.weights[0]);
  assert.deepEqual(weights, STOPS.slice(0, 5));
});

test("a seek past the frames in hand lands when they come", () => {
  const playback = opened(2);
  playback.seekStep(15);
  assert.deepEqual([playback.index, playback.step, playback.wanted(1)], [1, 20, 4]);
  playback.receive(answer(2, 8));
  assert.deepEqual([playback.index, playback.target, playback.playing], [5, null, false]);
});

test("the end is not reached until playback gets there, and play then starts again", () => {
  const playback = opened(2);
  playback.receive(answer(2, 8, { final: { step: 100 } }));
  assert.deepEqual([playback.atEnd, playback.wanted(1)], [false, 0]);
  playback.advance(60, 1);
  assert.deepEqual([playback.atEnd, playback.playing], [true, false]);
  playback.play();
  assert.equal(playback.cursor, 0);
});

test("a run that diverges ends early, also for one who sought its last step", () => {
  const playback = opened(2);
  playback.seek(Number.POSITIVE_INFINITY);
  playback.receive(answer(2, 4, { final: { step: 5 }, divergedAt: 7 }));
  assert.deepEqual([playback.atEnd, playback.step, playback.target], [true, 5, null]);
});

test("a preview has every score, and the pictures of its last frame", () => {
  const still = Playback.still({ ...answer(0, 4), arrays: { weights: Float32Array.of(7) } });
  assert.deepEqual([still.step, still.frames.length, still.frames[3].weights[0]], [5, 4, 7]);
});
