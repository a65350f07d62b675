/**
 * A student's part in a room, on whichever page they are. The browser keeps their `seat`, and
 * reports all of it each time, so a server that has lost it gets it back. See nn_core/live/seat.py.
 */

import { isHomework } from "../homework/work.js";
import { opening, progress } from "../lessons/common.js";
import { edit, go, onAddress, parameters } from "../lib/address.js";
import { onRemember, remember, remembered, tab } from "../lib/storage.js";
import { Channel } from "../lib/transport.js";
import { lastShown } from "../player/feed.js";
import { rerun } from "../shell/streamlit.js";

const LOOK_MS = 1000; // for a new picture
const QUIET_MS = 2900; // with no news, it still asks where the teacher wants the class
const MOST_PICTURE_BYTES = 12_000;
const MOST_LEFT = 5; // seats in other rooms

const [channel, parting] = [new Channel(), new Channel()];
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

/** The seats that the student has given up. One is `leaving` until its room has been told. */
function seatsLeft() {
  const kept = remembered().seatsLeft;
  return Array.isArray(kept) ? kept : [];
}

/** Give up the present seat, but keep its work: a first guess stands if the student comes back. */
function giveUp(leaving) {
  const left = [...seatsLeft(), { ...seat(), leaving }].slice(-MOST_LEFT);
  remember({ seat: null, seatsLeft: left });
}

function join(code) {
  if (seat() && seat().code !== code) giveUp(true);
  const earlier = seatsLeft().find((each) => each.code === code);
  const taken = seat() ?? { ...earlier, code, joined: Date.now(), isNew: true };
  [heard, sent] = [{}, ""];
  remember({
    seat: { ...taken, moved: 0, leaving: false },
    seatsLeft: seatsLeft().filter((each) => each.code !== code),
  });
}

/** Whether the student is at their homework, which the room neither counts nor interrupts. */
export function isAtHomework() {
  return isHomework() || location.pathname.endsWith("/Homework");
}

function noteWork(lesson, news) {
  const work = seat()?.work;
  if (!work || isAtHomework() || Object.keys(news).every((name) => work[lesson]?.[name])) return;
  changeSeat({ work: { ...work, [lesson]: { ...work[lesson], ...news } } });
}

function readAddress() {
  const here = parameters();
  if (here.has("room")) {
    join(here.get("room").trim().toLowerCase());
    edit({ room: null }, { replace: true }); // or Back would join again after leaving
  } else if (here.has("lesson") && Number(here.get("guess"))) {
    noteWork(here.get("lesson"), { guess: Number(here.get("guess")) });
  }
}

/** The last picture that the player drew in the room's lesson, after a guess. The tab keeps it. */
function picture(code) {
  const [kept, { stamp, link, frame }] = [tab.read().picture, lastShown.picture ?? {}];
  const drawn = new URLSearchParams(link);
  const lesson = Number(drawn.get("guess")) && !drawn.has("deal") ? drawn.get("lesson") : null;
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

/** The address of one of the room's lessons: its question, until the student has guessed here. */
export function classAddress(lesson) {
  const text = (seat().work[lesson]?.guess && progress(lesson, false)) || opening(lesson);
  const embedding = [...parameters()].filter(([name]) => name.startsWith("embed"));
  const query = new URLSearchParams([...new URLSearchParams(text), ...embedding]);
  return new URL(`Lessons?${query}`, document.baseURI);
}

/** Go where the teacher says, once for each time that they say it. */
function follow({ lesson, moved }) {
  const isTeaching = location.pathname.endsWith("/Teach");
  if (!lesson || !(moved > (seat().moved ?? 0)) || document.hidden || isTeaching) return;
  changeSeat({ moved });
  if (isAtHomework() || parameters().get("lesson") === lesson) return;
  const { search, pathname } = classAddress(lesson);
  go(search.slice(1), { path: pathname });
  rerun();
}

/** Tell a room that the student left it for another. */
async function part() {
  const room = seatsLeft().find(({ leaving }) => leaving)?.code;
  if (!room || parting.busy) return;
  await parting.ask({ view: "seat", room, leaving: true });
  const told = (each) => (each.code === room ? { ...each, leaving: false } : each);
  remember({ seatsLeft: seatsLeft().map(told) });
}

async function report() {
  part();
  const mine = seat();
  if (!mine || channel.busy) return;
  const { code: room, work, leaving, joined, name, isNew } = mine;
  const latest = picture(room);
  // A tab that is out of sight does not compete with one that is in use.
  const isFresh = latest && latest.stamp !== heard.has && !(document.hidden && heard.has);
  const news = { room, work, leaving, isNew, name: heard.names === false ? "" : name };
  if (!isFresh && JSON.stringify(news) === sent && Date.now() - sentAt < QUIET_MS) return;
  [sent, sentAt] = [JSON.stringify(news), Date.now()];
  const age = (Date.now() - joined) / 1000;
  const { header } = await channel.ask({ view: "seat", ...(isFresh && latest), ...news, age });
  if (seat()?.code !== room) return;
  heard = header.problem ? { ...heard, problem: header.problem } : header;
  if (leaving && header.waiting) heard = { ended: "You have left the room." };
  if (isNew && heard.lesson !== undefined) changeSeat({ isNew: false });
  if (heard.ended && leaving) giveUp(false);
  else if (heard.ended) remember({ seat: null });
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
