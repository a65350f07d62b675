/** A student's homework, which their browser alone keeps: by its identity, then by their ID. */

import { embedding, link, onAddress, pageUrl, parameters } from "./address.js";
import { onRemember, remember, remembered } from "./storage.js";

/** The parameters that say what is set. */
export const SET = ["homework", "tasks", "worksheet", "edition"];
// Each holds texts by lesson, or by line of the worksheet.
const PARTS = ["deals", "seeds", "guesses", "links", "met", "answers", "firstAnswers"];

/** As `Assignment.title` in nn_core/homework/assignment.py. */
function identity(set = parameters()) {
  const [title, edition] = ["homework", "edition"].map((name) => set.get(name)?.trim());
  return edition ? `${title} #${edition}` : title;
}

const keyFor = (...more) => JSON.stringify([identity(), ...more]);
const kept = (key) => remembered().homework?.[key];
const keep = (key, value) => remember({ homework: { ...remembered().homework, [key]: value } });
const folded = (id) => id.normalize("NFKC").toLowerCase().replace(/\s/g, "");

/** Who is doing the address's homework in this browser: `{student, name}`, or null. */
export function who() {
  return typeof kept(keyFor())?.student === "string" ? kept(keyFor()) : null;
}

/** Change who that is. Everyone's work stays. */
export function setWho(person) {
  keep(keyFor(), person);
}

/** That student's work. */
export function work() {
  const blank = Object.fromEntries(PARTS.map((part) => [part, {}]));
  return { ...blank, explanation: "", ...(who() && kept(keyFor(folded(who().student)))) };
}

/** Change some of it. */
export function changeWork(changes) {
  if (who()) keep(keyFor(folded(who().student)), { ...work(), ...changes });
}

/** Change one text in one of its parts. */
export function note(part, name, text) {
  if (work()[part][name] !== text) changeWork({ [part]: { ...work()[part], [name]: text } });
}

/** What nn_core/live/views/homework/homework.py reads. */
export function asRequest() {
  const { deals, guesses, links: runs, met, answers, firstAnswers, explanation } = work();
  return { link: link(), ...who(), deals, guesses, runs, met, answers, firstAnswers, explanation };
}

/** Note the address's homework as the one in hand, to which other pages can lead back. */
export function noteDoing() {
  const set = [...parameters()].filter(([name]) => SET.includes(name));
  if (who()) remember({ doing: String(new URLSearchParams(set)) });
}

/** The homework in hand, on any page: `{title, student, name, address}`, or null. */
export function inHand() {
  const set = new URLSearchParams(String(remembered().doing));
  const person = kept(JSON.stringify([identity(set)]));
  if (typeof person?.student !== "string") return null;
  return { ...person, title: set.get("homework"), address: addressOf("Homework", "", set) };
}

/** Whether the lesson on screen is being done as homework. */
export function isHomework() {
  return parameters().has("deal");
}

/** The address of a page, with what is set and some more parameters. */
export function addressOf(page, more = "", set = parameters()) {
  const along = [...[...set].filter(([key]) => SET.includes(key)), ...embedding()];
  const query = new URLSearchParams([...new URLSearchParams(more), ...along]);
  return pageUrl(page, query).href;
}

/** Someone else's link to a lesson changes nothing of this student's work. */
const isOwn = (lesson) => isHomework() && work().seeds[lesson] === parameters().get("deal");

/** Note where the student is in a lesson. Their first guess is the one that counts. */
export function keepLesson(lesson, text) {
  if (!isOwn(lesson)) return;
  note("guesses", lesson, work().guesses[lesson] ?? parameters().get("guess"));
  note("links", lesson, text);
}

/** Someone else's version would say "Challenge met" and count for nothing, so go to the list. */
function leaveIfNotOwn() {
  const lesson = parameters().get("lesson");
  if (lesson && isHomework() && !isOwn(lesson)) location.replace(addressOf("Homework"));
}

onAddress(leaveIfNotOwn);
onRemember(leaveIfNotOwn);
if (globalThis.location) leaveIfNotOwn();
globalThis.addEventListener?.("challengemet", ({ detail: lesson }) => {
  if (isOwn(lesson)) note("met", lesson, link());
});
