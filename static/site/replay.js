/** Fits an answer that was recorded beforehand to the request now made. */

const isEdit = (name) => name.startsWith("set_");

/** The same answer, after `change` has been at its header. */
export function amended(bytes, change) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const content = JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)));
  change(content.header);
  const text = new TextEncoder().encode(JSON.stringify(content));
  const result = new Uint8Array(4 + text.length + bytes.length - end);
  new DataView(result.buffer).setUint32(0, text.length, true);
  result.set(text, 4);
  result.set(bytes.subarray(end), 4 + text.length);
  return result;
}

/** The step at which a link is paused, or null. An edit starts the run afresh. */
export function pauseOf(link) {
  const parameters = new URLSearchParams(link);
  const at = parameters.get("at") ?? "";
  return /^\d+$/.test(at) && ![...parameters.keys()].some(isEdit) ? Number(at) : null;
}

/** For the player. The recording has every frame, of which the player takes those that it lacks. */
export function replayRun(bytes, { link, film }) {
  return amended(bytes, (header) => {
    header.options.at = pauseOf(link);
    if (film === header.film) header.scene = undefined;
  });
}

/** For an answer that repeats the address, which keeps the `passive` parameters that the recording was made without. */
export function replayPlace(bytes, { link }, passive) {
  const kept = [...new URLSearchParams(link)].filter(([n]) => n !== "at" && passive.includes(n));
  const own = new URLSearchParams(kept).toString();
  const pause = pauseOf(link) === null ? "" : `at=${pauseOf(link)}`;
  const joined = (...parts) => parts.filter(Boolean).join("&");
  return amended(bytes, (header) => {
    header.link = joined(header.link, "run" in header && pause, own);
    header.run = joined(header.run, pause);
    header.own = joined(header.own, own);
  });
}

/** An answer that has only a header. */
export function plainAnswer(header) {
  const empty = '{"header":{},"arrays":[]}';
  const bytes = Uint8Array.of(empty.length, 0, 0, 0, ...new TextEncoder().encode(empty));
  return amended(bytes, (blank) => Object.assign(blank, header));
}
