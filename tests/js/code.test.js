import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { asFile, clashes, keep, kept, passedSources } from "../../static/code/work.js";

const FIXTURE = readFileSync(new URL("../fixtures/storage-code-v1.json", import.meta.url), "utf8");
const { code } = JSON.parse(FIXTURE);
const store = { getItem: () => store.text, setItem: (_, text) => Object.assign(store, { text }) };
Object.defineProperty(globalThis, "localStorage", { value: store, configurable: true });

test("version 1 of a student's code opens, and typing keeps what another tab wrote", () => {
  store.text = FIXTURE;
  assert.deepEqual(passedSources(["relu", "forward", "adam"]), { relu: code.relu.passed });
  store.text = FIXTURE.replace("Not finished", "From another tab");
  keep("relu", { text: "typed" });
  assert.deepEqual(kept("relu"), { text: "typed", passed: code.relu.passed });
  assert.deepEqual(kept("forward"), { text: "# From another tab\n", earlier: ["# Replaced\n"] });
});

test("what is not text is not taken for code", () => {
  store.text = '{"version": 1, "code": {"relu": {"text": 7, "passed": null}, "adam": null}}';
  for (const name of ["relu", "adam", "constructor"]) assert.deepEqual(kept(name), {});
});

test("a downloaded file has the exercises in order, each with its ending", () => {
  const exercises = ["a", "b", "c"].map((name) => ({
    name,
    title: name.toUpperCase(),
    starter: "",
  }));
  exercises[0].ending = "listed(a)\n";
  const file = asFile(exercises, { c: "c = 1", a: "a = 1\n" });
  assert.equal(file, "# A\na = 1\n\n\nlisted(a)\n\n\n# C\nc = 1\n");
  keep("b", { text: "b = (\n  1" });
  assert.equal(asFile(exercises, {}), "# B: an unfinished draft\n# b = (\n#   1\n");
});

test("a name that two exercises define is found", () => {
  const sources = { a: "beta = 0.9\ndef a():\n  v = 1", b: "beta=0.99\ndef b():\n  v = 2" };
  assert.deepEqual(clashes(sources), ["beta"]);
});
