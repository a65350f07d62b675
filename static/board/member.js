/**
 * A student's part in a room, on whichever page they are. The browser keeps their `seat`, and
 * reports all of it each time, so a server that has lost it gets it back. See nn_core/live/views/board/seat.py.
 */

import { edit, embedding, go, onAddress, pageOf, pageUrl, parameters } from "../lib/address.js";
import { isHomework } from "../lib/homework.js";
import { isCarried, opening, progress, trimmed } from "../lib/lessons.js";
import { announce } from "../lib/notice.js";
import { onRemember, remember, remembered, tab } from "../lib/storage.js";
import { Channel } from "../lib/transport.js";
import { lastShown } from "../running/feed.js";
import { rerun } from "../shell/streamlit.js";

const LOOK_MS = 1000; // for a new picture
const QUIET_MS = 2900; // with no news, it still asks where the teacher wants the class
const MOST_PICTURE_BYTES = 12_000;
const MOST_CARRIED = 10; // lessons from links, whose names are long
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

/** The same, with the present seat. Its work is kept: a first guess stands if they come back. */
function withSeatLeft(leaving) {
  return [...seatsLeft(), { ...seat(), leaving }].slice(-MOST_LEFT);
}

function join(code) {
  const all = seat() ? withSeatLeft(true) : seatsLeft();
  const earlier = all.findLast((each) => each.code === code);
  const taken = seat()?.code === code ? seat() : { ...earlier, joined: Date.now(), isNew: true };
  [heard, sent] = [{}, ""];
  remember({
    seat: { ...taken, code, moved: 0, leaving: false },
    seatsLeft: all.filter((each) => each.code !== code),
  });
}

/** Whether the student is at their homework, which the room neither counts nor interrupts. */
export function isAtHomework() {
  return isHomework() || pageOf() === "Homework";
}

function noteWork(lesson, news) {
  const work = seat()?.work;
  if (!work || isAtHomework() || Object.keys(news).every((name) => work[lesson]?.[name])) return;
  changeSeat({ work: trimmed({ ...work, [lesson]: { ...work[lesson], ...news } }, MOST_CARRIED) });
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
  const query = new URLSearchParams([...new URLSearchParams(text), ...embedding()]);
  return pageUrl("Lessons", query);
}

/** Go where the teacher says, once for each time that they say it. */
function follow({ lesson, moved }) {
  const isTeaching = pageOf() === "Teach";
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
  if (!room || parting.busy || seat()?.isNew) return; // the new code may be mistyped
  await parting.ask({ view: "seat", room, leaving: true });
  const told = (each) => (each.code === room ? { ...each, leaving: false } : each);
  remember({ seatsLeft: seatsLeft().map(told) });
}

/** The room is not there. A student who had yet to leave another for it stays in that one. */
function fallBack() {
  const earlier = seat().isNew && seatsLeft().findLast(({ leaving, isNew }) => leaving && !isNew);
  if (!earlier) return remember({ seat: null });
  announce(`${heard.ended} You are still in room ${earlier.code}.`);
  heard = {};
  const others = seatsLeft().filter(({ code }) => code !== earlier.code);
  remember({ seat: { ...earlier, leaving: false }, seatsLeft: others });
}

async function report() {
  part();
  const mine = seat();
  if (!mine || channel.busy) return;
  const { code: room, leaving, joined, name, isNew } = mine;
  const isWanted = ([lesson]) => !isCarried(lesson) || lesson === heard.lesson;
  const work = Object.fromEntries(Object.entries(mine.work).filter(isWanted));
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
  if (heard.ended && leaving) remember({ seat: null, seatsLeft: withSeatLeft(false) });
  else if (heard.ended) fallBack();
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
