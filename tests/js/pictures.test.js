import "./browser.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { keepAlbum } from "../../static/lib/albums.js";
import { givingPictures } from "../../static/lib/transport.js";
import { unpack } from "../../static/lib/wire.js";
import { plainAnswer } from "../../static/site/replay.js";
import { safeName } from "../../static/train/pictures/album.js";
import { filesInZip, zipped } from "../../static/train/pictures/zip.js";

/** A carrier to a Python that needs the album called "mine", and gives a `refusal` if it has one. */
function python(refusal) {
  const views = [];
  let hasIt = false;
  const carry = givingPictures(async ({ view, at, count, link }) => {
    views.push(view);
    if (view !== "give-pictures") {
      return plainAnswer(hasIt ? { view } : { lacking: [link.split("=")[1]] });
    }
    hasIt = !refusal && at === count - 1;
    return plainAnswer({ problem: refusal });
  });
  const ask = async (view, link = "pictures=mine") => unpack(await carry({ view, link })).header;
  return { views, ask };
}

test("an album is given once to a Python that lacks it, even with no storage", async () => {
  await keepAlbum("mine", new Uint8Array(300_000));
  const { views, ask } = python();
  assert.deepEqual(await ask("run", "pictures=other"), { lacking: ["other"] });
  assert.deepEqual(await Promise.all([ask("a"), ask("b")]), [{ view: "a" }, { view: "b" }]);
  assert.deepEqual(views, ["run", "a", "b", "give-pictures", "give-pictures", "a", "b"]);
  assert.deepEqual(await python("Full.").ask("run"), { problem: "Full." });
});

test("a class's name is safe as a folder's", () => {
  const names = ["../a\\b", "  e\u0301 \n x ", "NUL", "end.", "😀".repeat(9)];
  const safe = names.map((name) => safeName(name, 6));
  assert.deepEqual(safe, ["-.-a-b", "é x", "NUL_", "end-", "😀".repeat(6)]);
});

test("a zip that is encrypted, cut short or too full is refused by name", async () => {
  const made = zipped(["a/é.png", "b/2.png"].map((path) => ({ path, bytes: Uint8Array.of(7) })));
  const bytes = Buffer.from(await made.arrayBuffer());
  const open = (content, most = 2) => filesInZip(new File([content], "my.zip"), most);
  assert.equal((await open(bytes))[0].path, "a/é.png");
  await assert.rejects(open(bytes, 1), /my.zip holds more than 1/);
  await assert.rejects(open(bytes.subarray(9)), /my.zip is damaged/);
  bytes[bytes.indexOf("PK\x01\x02") + 8] |= 1;
  await assert.rejects(open(bytes), /password/);
});
