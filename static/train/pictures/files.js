/**
 * From chosen or dropped files, folders and zips to classes of pictures, and back to a zip.
 * An error's message is a sentence for the visitor.
 */

import { el, Raster } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { asText } from "../../lib/giving.js";
import { Channel } from "../../lib/transport.js";
import {
  AREA,
  asFiles,
  isUnused,
  lastBurst,
  named,
  newId,
  newPicture,
  SIDE,
  safeName,
  total,
} from "./album.js";
import { shrunkFile } from "./shrink.js";
import { filesInZip, zipped } from "./zip.js";

const AT_ONCE = 3; // files being decoded

export const counted = (number, what) => `${count(number)} ${what}${number === 1 ? "" : "s"}`;
const listed = (names) =>
  names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${count(names.length - 5)} more` : "");
const folderOf = ({ path }) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
const entryOf = (file, path) => ({ path, size: file.size, open: async () => file });

/** Open the browser's chooser, and call `take` with the files, each as `{path, size, open}`. */
export function choose(attributes, take) {
  const onchange = () =>
    take([...input.files].map((file) => entryOf(file, file.webkitRelativePath || file.name)));
  const input = el("input", { type: "file", onchange, ...attributes });
  input.click();
}

async function within(entry, found, most) {
  if (entry.isFile) {
    return found.push(
      entryOf(await new Promise((...ends) => entry.file(...ends)), entry.fullPath.slice(1)),
    );
  }
  for (const reader = entry.createReader(); found.length <= most; ) {
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (!some.length) return;
    await Promise.all(some.map((each) => within(each, found, most)));
  }
}

/** The files of a drop, as `choose` gives them. It stops looking soon after finding the `most`. */
export async function dropped({ items }, most) {
  const found = [];
  const add = (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory
      ? within(entry, found, most)
      : file && found.push(entryOf(file, file.name));
  };
  await Promise.all([...items].map(add));
  return found;
}

/** The pictures among some files and inside any zips, by path, once they are within the limits. */
async function picturesAmong(files, { patterns, mostEntries, unpackedBytes }) {
  let all = files;
  for (const zip of files.filter(({ path }) => /^[^/]+\.zip$/i.test(path))) {
    const inside = await filesInZip(await zip.open(), mostEntries);
    // A zip that has no folders is itself one.
    const folder = inside.some(folderOf) ? "" : `${zip.path.slice(0, -4)}/`;
    all = all.concat(inside.map((each) => ({ ...each, path: folder + each.path })));
  }
  if (all.length > mostEntries) throw new Error(`There are more than ${count(mostEntries)} files.`);
  const [picture, hidden] = [patterns.picture, patterns.hidden].map(
    (each) => new RegExp(each, "i"),
  );
  const found = all.filter(({ path }) => picture.test(path) && !hidden.test(path));
  if (!found.length)
    throw new Error("There are no pictures there. JPEG, PNG, WebP, GIF and BMP files can be read.");
  if (found.reduce((sum, { size }) => sum + size, 0) > unpackedBytes) {
    throw new Error(`These pictures come to more than ${unpackedBytes / 1e9} GB.`);
  }
  const normal = found.map((each) => ({ ...each, path: each.path.normalize("NFC") }));
  return normal.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The files, each with its class's `name` and its `part`, if it has them. Python sorts folders. */
async function sorted(files, target, { longestName }) {
  const folders = [...new Set(files.map(folderOf))];
  const asking = folders.some(Boolean) && new Channel().ask({ view: "picture-folders", folders });
  const { places = [], problem } = (await asking).header ?? {};
  if (problem) throw new Error(problem);
  const names = new Set(places.filter(Boolean).map(([name]) => name));
  if (target && names.size < 2) return files.map((file) => ({ ...file, name: target.name }));
  if (!names.size) throw new Error("Drop loose pictures on the class that they belong to.");
  const byFolder = new Map(folders.map((folder, at) => [folder, places[at] ?? []]));
  return files.map((file) => {
    const [name, part] = byFolder.get(folderOf(file));
    return { ...file, name: name && (safeName(name, longestName) || "_"), part };
  });
}

/** For each name that the files have, the class that is there, or a new one. */
function classesFor(files, classes, { mostClasses, mostPictures }) {
  const all = [...classes];
  const names = new Set(files.map(({ name }) => name));
  for (const name of names) if (!named(all, name)) all.push({ id: newId(), name, pictures: [] });
  const wanted = new Set([...names].map((name) => named(all, name)));
  const used = all.filter((each) => wanted.has(each) || !isUnused(each)).map(({ name }) => name);
  if (used.length > mostClasses) {
    throw new Error(
      `That would make ${used.length} classes, and the limit is ${mostClasses}: ${listed(used)}.`,
    );
  }
  const size = total(classes) + files.length;
  if (size > mostPictures) {
    throw new Error(
      `That would make ${count(size)} pictures, and the limit is ${count(mostPictures)}.`,
    );
  }
  return [...wanted];
}

/**
 * Read some files, to add to the `classes`: by their folders, or else to the class `target`.
 * `onProgress(done, count)` may throw, to stop it.
 * @returns {Promise<{added: object[], notes: string[]}>} classes that hold only the new pictures
 */
export async function gather(given, classes, target, rules, onProgress) {
  const found = await sorted(await picturesAmong(given, rules), target, rules);
  const [files, loose] = [found.filter(({ name }) => name), found.filter(({ name }) => !name)];
  const wanted = classesFor(files, classes, rules);
  for (let at = 0; at < files.length; at += AT_ONCE) {
    onProgress(at, files.length);
    const read = (file) =>
      shrunkFile(file, rules).then(
        (pixels) => Object.assign(file, { pixels }),
        ({ message }) => Object.assign(file, { message }),
      );
    await Promise.all(files.slice(at, at + AT_ONCE).map(read));
  }
  const burstOf = ({ path }) => Number(new RegExp(rules.patterns.burst, "i").exec(path)?.[1] ?? 0);
  const sound = files.filter(({ pixels }) => pixels);
  const added = wanted.map((each) => {
    const [known, last] = [
      new Set(each.pictures.map(({ pixels }) => asText(pixels))),
      lastBurst(each),
    ];
    const fresh = sound.filter(
      ({ name, pixels }) => named(wanted, name) === each && !known.has(asText(pixels)),
    );
    const picture = (file) =>
      newPicture(file.pixels, burstOf(file) && last + burstOf(file), file.part);
    return { ...each, pictures: fresh.map(picture) };
  });
  const pathsWith = (reason) =>
    files.filter(({ message }) => message === reason).map(({ path }) => path);
  const reasons = [...new Set(files.flatMap(({ message }) => message ?? []))];
  const repeats = sound.length - total(added);
  const notes = [
    repeats && `Skipped ${counted(repeats, "picture")} that you already had.`,
    loose.length &&
      `Skipped what is in no class’s folder: ${listed(loose.map(({ path }) => path))}.`,
    ...reasons.map((reason) => `Skipped ${listed(pathsWith(reason))}: ${reason}.`),
  ];
  return { added, notes: notes.filter(Boolean) };
}

/** A zip of 28×28 PNG files, in a folder for each class. */
export async function asZip(classes) {
  const [raster, canvas] = [new Raster(SIDE, SIDE), el("canvas", { width: SIDE, height: SIDE })];
  const [context, files] = [canvas.getContext("2d", { willReadFrequently: true }), []];
  for (const { path, pixels } of asFiles(classes)) {
    for (let at = 0; at < AREA; at++) {
      raster.pixels[at] =
        0xff000000 | (pixels[2 * AREA + at] << 16) | (pixels[AREA + at] << 8) | pixels[at];
    }
    context.putImageData(raster.image, 0, 0);
    const png = atob(canvas.toDataURL().split(",")[1]);
    files.push({ path, bytes: new Uint8Array(png.length).map((_, at) => png.charCodeAt(at)) });
    if (files.length % 100 === 0) await new Promise((resolve) => setTimeout(resolve)); // so that the page stays alive
  }
  return zipped(files);
}
