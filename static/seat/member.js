/**
 * A student's part in a room, on whichever page they are. The browser keeps their `seat`, and
 * reports all of it each time, so a server that has lost it gets it back. See nn_core/live/seat.py.
 */

import { opening, progress } from "../lessons/common.js";
import { edit, go, onAddress, parameters } from "../lib/address.js";
import { onRemember, remember, remembered, tab } from "../lib/storage.js";
import { Channel } from "../lib/transport.js";
import { lastShown } from "../player/feed.js";
import { rerun } from "../shell/streamlit.js";

const LOOK_MS = 1000; // for a new picture
const QUIET_MS = 2900; // with no news, it still asks where the teacher wants the class
const MOST_PICTURE_BYTES = 12_000;

const channel = new Channel();
const listeners = new Set();
let [heard, sent, sentAt] = [{}, "", 0];

/** The room's `code`, and the student's `name` and `work` in it; or nothing, outside a room. */
export function seat() {
  const kept = remembered().seat;
  return kept?.code ? { work: {}, ...kept } : null;
}

/** Change some of the seat, as `{ name }` or `{ leaving: true }`. */
export function changeSeat(changes) {
  if (seat()) remember({ seat: { ...seat(), ...changes } });
}

/** Hear what the room last said, now and after each report. Returns a function that stops that. */
export function onRoom(listener) {
  listeners.add(listener);
  listener(heard);
  return () => listeners.delete(listener);
}

function noteWork(lesson, news) {
  const work = seat()?.work;
  if (!work || Object.keys(news).every((name) => work[lesson]?.[name])) return;
  changeSeat({ work: { ...work, [lesson]: { ...work[lesson], ...news } } });
}

function readAddress() {
  const here = parameters();
  if (here.has("room")) {
    const code = here.get("room").trim().toLowerCase();
    const earlier = seat()?.code === code ? seat() : { code, joined: Date.now() };
    heard = {};
    remember({ seat: { ...earlier, moved: 0, leaving: false } });
    edit({ room: null }, { replace: true }); // or Back would join again after leaving
  } else if (here.has("lesson") && Number(here.get("guess"))) {
    noteWork(here.get("lesson"), { guess: Number(here.get("guess")) });
  }
}

/** The last picture that the player drew in the room's lesson. The tab keeps it. */
function picture(code) {
  const [kept, { stamp, link, frame }] = [tab.read().picture, lastShown.picture ?? {}];
  const lesson = new URLSearchParams(link).get("lesson");
  if (lesson === heard.lesson && (stamp !== kept?.stamp || code !== kept.room)) {
    const { buffer, byteOffset, byteLength } = frame.weights ?? frame.tiles;
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    const values = byteLength > MOST_PICTURE_BYTES ? "" : btoa(String.fromCharCode(...bytes));
    const { step, validation_accuracy, test_accuracy } = frame.scores;
    const accuracy = validation_accuracy ?? test_accuracy;
    tab.write({ picture: { room: code, lesson, link, stamp, step, accuracy, values } });
  }
  const latest = tab.read().picture;
  return latest?.room === code && latest.lesson === heard.lesson ? latest : null;
}

/** Go where the teacher says, once for each time that they say it. */
function follow({ lesson, moved }) {
  const isTeaching = location.pathname.endsWith("/Teach");
  if (!lesson || !(moved > (seat().moved ?? 0)) || document.hidden || isTeaching) return;
  changeSeat({ moved });
  if (parameters().get("lesson") === lesson) return;
  const text = (seat().work[lesson]?.guess && progress(lesson)) || opening(lesson);
  const embedding = [...parameters()].filter(([name]) => name.startsWith("embed"));
  const query = new URLSearchParams([...new URLSearchParams(text), ...embedding]);
  go(String(query), { path: new URL("Lessons", document.baseURI).pathname });
  rerun();
}

async function report() {
  const mine = seat();
  if (!mine || channel.busy) return;
  const { code: room, work, leaving, joined, name } = mine;
  const latest = picture(room);
  // A tab that is out of sight does not compete with one that is in use.
  const isNew = latest && latest.stamp !== heard.has && !(document.hidden && heard.has);
  const news = { room, work, leaving, name: heard.names === false ? "" : name };
  if (!isNew && JSON.stringify(news) === sent && Date.now() - sentAt < QUIET_MS) return;
  [sent, sentAt] = [JSON.stringify(news), Date.now()];
  const age = (Date.now() - joined) / 1000;
  const { header } = await channel.ask({ view: "seat", ...(isNew && latest), ...news, age });
  if (seat()?.code !== room) return;
  heard = header.problem ? { ...heard, problem: header.problem } : header;
  if (leaving && header.waiting) heard = { ended: "You have left the room." };
  if (heard.ended) remember({ seat: null });
  else follow(heard);
  for (const listener of [...listeners]) listener(heard);
}

addEventListener("challengemet", ({ detail }) => noteWork(detail, { met: true }));
addEventListener("pagehide", () => seat() && picture(seat().code)); // for the next page to report
onAddress(readAddress);
onRemember(report);
setInterval(report, LOOK_MS);
readAddress();
report();
