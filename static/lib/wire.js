/** Reads the bytes that nn_core/live/protocol/wire.py packs. */

const TYPES = { float32: Float32Array, int32: Int32Array, int8: Int8Array, uint8: Uint8Array };

/** @returns {{header: object, arrays: object}} arrays are flat, by name */
export function unpack(bytes) {
  let offset = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const content = JSON.parse(new TextDecoder().decode(bytes.subarray(4, offset)));
  const arrays = {};
  for (const [name, type, shape] of content.arrays) {
    const length = shape.reduce((product, side) => product * side, TYPES[type].BYTES_PER_ELEMENT);
    // Copied, because the bytes may not be aligned for the type.
    arrays[name] = new TYPES[type](new Uint8Array(bytes.subarray(offset, offset + length)).buffer);
    offset += length;
  }
  return { header: content.header, arrays };
}

/** One of `count` equal parts of a flat array. */
export function part(array, index, count) {
  const length = array.length / count;
  return array.subarray(index * length, (index + 1) * length);
}

/** One of `count` frames: its part of each array that is in no `group`. */
export function frameOf(arrays, index, count) {
  const own = Object.entries(arrays).filter(([name]) => !name.includes("."));
  return Object.fromEntries(own.map(([name, array]) => [name, part(array, index, count)]));
}

/** The arrays whose names begin with `prefix` and a dot, under the rest of their names. */
export function group(arrays, prefix) {
  const entries = Object.entries(arrays).filter(([name]) => name.startsWith(`${prefix}.`));
  return Object.fromEntries(entries.map(([name, array]) => [name.slice(prefix.length + 1), array]));
}
