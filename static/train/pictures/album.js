/**
 * Lists of classes, and the albums made of them. A class is `{id, name, pictures}`, and a picture
 * is `{id, pixels, burst, part}`: see `Album` in nn_core/albums/album.py. Ids grow with time.
 */

export const [SIDE, AREA] = [28, 28 * 28];
export const UNSPLIT = 3;
const [TEST, VALIDATION] = [0, 2];
const FOLDERS = ["test/", "train/", "val/", "train/"]; // by part
const [HEAD, RECORD] = [6, 6 + 3 * AREA]; // bytes

export const BLANK = [1, 2].map((id) => ({ id, name: `Class ${id}`, pictures: [] }));
let lastId = 0;

export function newId() {
  lastId = Math.max(lastId + 1, Math.floor(1000 * (Date.now() + Math.random())));
  return lastId;
}

export const newPicture = (pixels, burst = 0, part = UNSPLIT) => ({
  id: newId(),
  pixels,
  burst,
  part,
});
export const total = (classes) => classes.reduce((sum, { pictures }) => sum + pictures.length, 0);
export const lastBurst = ({ pictures }) => Math.max(0, ...pictures.map(({ burst }) => burst));
export const isUnused = ({ name, pictures }) => !pictures.length && /^Class \d+$/.test(name);
export const named = (classes, name) =>
  classes.find((each) => each.name.toLowerCase() === name.toLowerCase());

/** A name that any system takes for a folder. Forbidden signs become hyphens. */
export function safeName(text, longest) {
  const plain = text
    .normalize("NFC")
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, " ")
    .trim();
  const name = [...plain].slice(0, longest).join("").trim();
  return name
    .replace(/[\\/:*?"<>|]|^\.|\.$/g, "-")
    .replace(/^(con|prn|aux|nul|com\d|lpt\d|__MACOSX)$/i, "$1_");
}

const byId = (list) =>
  [...new Map(list.map((each) => [each.id, each])).values()].sort((a, b) => a.id - b.id);

function atLeastTwo(classes) {
  const spare = BLANK.filter(({ id, name }) => id !== classes[0]?.id && !named(classes, name));
  return byId([...classes, ...spare.slice(0, Math.max(0, 2 - classes.length))]);
}

/** With more classes, or more pictures in them. If it `replacesUnused`, those classes go. */
export function merged(classes, added, replacesUnused = false) {
  const kept = classes.filter((each) => !(replacesUnused && isUnused(each)));
  const joined = added.map((more) => {
    const old = kept.find(({ id }) => id === more.id);
    return old ? { ...old, pictures: byId([...old.pictures, ...more.pictures]) } : more;
  });
  return atLeastTwo(byId([...kept, ...joined]));
}

/** Without some classes and pictures. */
export function without(classes, removed) {
  const ids = new Set(removed.map(({ id }) => id));
  const stays = ({ id }) => !ids.has(id);
  return atLeastTwo(
    classes.filter(stays).map((each) => ({ ...each, pictures: each.pictures.filter(stays) })),
  );
}

/** Every picture with its class's `name` and its `path` in a zip, in the order of the paths. */
export function asFiles(classes) {
  const isHeldOut = ({ part }) => part === TEST || part === VALIDATION;
  const isSplit = classes.some(({ pictures }) => pictures.some(isHeldOut));
  const files = classes.flatMap(({ name, pictures }) => {
    const [counts, digits] = [{}, Math.max(3, String(pictures.length).length)];
    return pictures.map(({ pixels, burst, part }) => {
      const start = `${isSplit ? FOLDERS[part] : ""}${name}/${burst ? `burst-${burst}-` : ""}`;
      counts[start] = (counts[start] ?? 0) + 1;
      const path = `${start}${String(counts[start]).padStart(digits, "0")}.png`;
      return {
        path,
        name,
        pixels,
        burst,
        part: isSplit ? FOLDERS.indexOf(FOLDERS[part]) : UNSPLIT,
      };
    });
  });
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The album's bytes, for Python. Its downloaded zip gives the same bytes again. */
export function packed(classes) {
  const [names, files] = [classes.map(({ name }) => name).sort(), asFiles(classes)];
  const line = new TextEncoder().encode(`${JSON.stringify(names)}\n`);
  const bytes = new Uint8Array(line.length + RECORD * files.length);
  const view = new DataView(bytes.buffer);
  bytes.set(line);
  files.forEach(({ name, pixels, burst, part }, index) => {
    const at = line.length + RECORD * index;
    bytes.set([names.indexOf(name), part], at);
    view.setUint32(at + 2, burst, true);
    bytes.set(pixels, at + HEAD);
  });
  return bytes;
}

/** Whether an album's bytes hold exactly these classes. */
export function areIn(classes, bytes) {
  if (bytes.length - bytes.indexOf(10) - 1 !== RECORD * total(classes)) return false;
  return packed(classes).every((byte, at) => byte === bytes[at]);
}

/** The reverse of `packed`. */
export function unpacked(bytes) {
  const [start, view] = [bytes.indexOf(10) + 1, new DataView(bytes.buffer, bytes.byteOffset)];
  const names = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  const classes = names.map((name) => ({ id: newId(), name, pictures: [] }));
  for (let at = start; at < bytes.length; at += RECORD) {
    const [pixels, burst] = [bytes.slice(at + HEAD, at + RECORD), view.getUint32(at + 2, true)];
    classes[bytes[at]].pictures.push(newPicture(pixels, burst, bytes[at + 1]));
  }
  return classes;
}
