/** Reads and writes zip files. Reading takes only the slices that it needs, so any size will do. */

const [LOCAL, CENTRAL, END, END_64] = [0x04034b50, 0x02014b50, 0x06054b50, 0x07064b50];
const [STORED, DEFLATED, ENCRYPTED, UTF_8, IN_64_BITS] = [0, 8, 1, 0x800, 0xffffffff];
const CODE_PAGE_437 = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿"; // from 128, as far as its letters go

/** A function that gives the little-endian number of 1, 2, 4 or 8 bytes at a place in a slice. */
async function numbersOf(file, start, length) {
  const bytes = new Uint8Array(await file.slice(start, start + length).arrayBuffer());
  const read = (at, size) =>
    bytes.subarray(at, at + size).reduceRight((sum, byte) => 256 * sum + byte, 0);
  return Object.assign(read, { bytes });
}

/** macOS writes UTF-8 without marking it so, and Windows may use its old code page. */
function nameOf(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const letter = (byte) =>
      byte < 128 ? String.fromCharCode(byte) : (CODE_PAGE_437[byte - 128] ?? "_");
    return [...bytes].map(letter).join("");
  }
}

async function content(file, method, size, packedSize, offset) {
  const local = await numbersOf(file, offset, 30);
  const start = offset + 30 + local(26, 2) + local(28, 2);
  if (method === STORED) return file.slice(start, start + size);
  const stream = file.slice(start, start + packedSize).stream();
  const [reader, parts] = [
    stream.pipeThrough(new DecompressionStream("deflate-raw")).getReader(),
    [],
  ];
  // No more is unpacked than the size that it claims, which the limits were checked against.
  for (let left = size; left > 0; left -= parts.at(-1).length)
    parts.push((await reader.read()).value);
  reader.cancel().catch(() => {});
  return new Blob(parts);
}

/** A zip's files, each as `{path, size, open}`. An error's message says why it cannot be read. */
export async function filesInZip(file, mostEntries) {
  const refuse = (why) => Promise.reject(new Error(`${file.name} ${why}.`));
  const tail = await numbersOf(file, Math.max(0, file.size - 66_000), 66_000);
  const end = tail.bytes.findLastIndex((_, at) => tail(at, 4) === END);
  if (end < 0) return refuse("is damaged, or is not a zip file");
  let [count, length, start] = [tail(end + 10, 2), tail(end + 12, 4), tail(end + 16, 4)];
  if (tail(end - 20, 4) === END_64) {
    const record = await numbersOf(file, tail(end - 12, 8), 56);
    [count, length, start] = [record(32, 8), record(40, 8), record(48, 8)];
  }
  if (count > mostEntries)
    return refuse(`holds more than ${mostEntries.toLocaleString("en")} files`);
  const [read, files] = [await numbersOf(file, start, Math.min(length, 1000 * mostEntries)), []];
  for (let at = 0; files.length < count; ) {
    if (read(at, 4) !== CENTRAL) return refuse("is damaged");
    const [method, afterName] = [read(at + 10, 2), at + 46 + read(at + 28, 2)];
    if (read(at + 8, 2) & ENCRYPTED) return refuse("is protected by a password. Unpack it first");
    if (method !== STORED && method !== DEFLATED)
      return refuse("is packed in an unusual way. Unpack it first");
    const afterExtras = afterName + read(at + 30, 2);
    let extra = afterName; // the field numbered 1 holds the numbers that need 64 bits
    while (extra < afterExtras && read(extra, 2) !== 1) extra += 4 + read(extra + 2, 2);
    const long = [4, 12, 20].map((field) => read(extra + field, 8));
    const place = [24, 20, 42]
      .map((field) => read(at + field, 4))
      .map((short) => (short === IN_64_BITS ? long.shift() : short));
    const path = nameOf(read.bytes.subarray(at + 46, afterName)).replaceAll("\\", "/");
    const open = () =>
      content(file, method, ...place).catch(() => Promise.reject(new Error("the file is damaged")));
    files.push({ path, size: place[0], open });
    at = afterExtras + read(at + 32, 2);
  }
  return files;
}

const CRC = Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});
const checksum = (bytes) => ~bytes.reduce((crc, byte) => CRC[(crc ^ byte) & 255] ^ (crc >>> 8), -1);
const halves = (value) => [value & 0xffff, value >>> 16];

/** A zip of some `{path, bytes}`, stored as they are and dated 1 January 1980. */
export function zipped(files) {
  const [parts, directory] = [[], []];
  let [offset, length] = [0, 0];
  for (const { path, bytes } of files) {
    const name = new TextEncoder().encode(path);
    const sizes = [checksum(bytes), bytes.length, bytes.length].flatMap(halves);
    const shared = [20, UTF_8, STORED, 0, 33, ...sizes, name.length, 0];
    parts.push(Uint16Array.of(...halves(LOCAL), ...shared), name, bytes);
    directory.push(
      Uint16Array.of(...halves(CENTRAL), 20, ...shared, 0, 0, 0, 0, 0, ...halves(offset)),
      name,
    );
    offset += 30 + name.length + bytes.length;
    length += 46 + name.length;
  }
  const end = [
    ...halves(END),
    0,
    0,
    files.length,
    files.length,
    ...[length, offset].flatMap(halves),
    0,
  ];
  return new Blob([...parts, ...directory, Uint16Array.from(end)]);
}
