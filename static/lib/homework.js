/** A student's homework, which their browser alone keeps: by its identity, then by their ID. */

import { changed, embedding, link, onAddress, pageUrl, parameters } from "./address.js";
import { isUnsaved, onRemember, remember, remembered, tab } from "./storage.js";

/** The parameters that say what is set. */
export const SET = [
  ...["homework", "tasks", "exercises", "worksheet", "project"],
  ...["numbers", "worth", "ask", "edition"],
];
// Each holds values by lesson, exercise, task or line of the worksheet.
const PARTS = [
  ...["deals", "seeds", "guesses", "links", "met", "numbers"],
  ...["codeSeeds", "programs", "written", "answers", "firstAnswers"],
];

/** As `Assignment.title` in nn_core/homework/assignment.py. */
function identity(set) {
  const [title, edition] = ["homework", "edition"].map((name) => set.get(name)?.trim());
  return edition ? `${title} #${edition}` : title;
}

const keyFor = (set, ...more) => JSON.stringify([identity(set), ...more]);
const kept = (key) => remembered().homework?.[key];
const keep = (key, value) => remember({ homework: { ...remembered().homework, [key]: value } });
const folded = (id) => id.normalize("NFKC").toLowerCase().replace(/\s/g, "");
const workKey = (set) => keyFor(set, folded(who(set).student));

// A `set` is the parameters of a homework's link. By default it is the address's.

/** Whether the address is of that homework. */
export const isAbout = (set) => identity(set) === identity(parameters());

/** Who is doing the homework in this browser: `{student, name}`, or null. */
export function who(set = parameters()) {
  return typeof kept(keyFor(set))?.student === "string" ? kept(keyFor(set)) : null;
}

/** Change who that is. Everyone's work stays. */
export function setWho(person, set = parameters()) {
  keep(keyFor(set), person);
}

/** That student's work. */
export function work(set = parameters()) {
  const blank = Object.fromEntries(PARTS.map((part) => [part, {}]));
  return { ...blank, explanation: "", ...(who(set) && kept(workKey(set))) };
}

/** Change some of it. */
export function changeWork(changes, set = parameters()) {
  if (who(set)) keep(workKey(set), { ...work(set), ...changes });
}

/** Change one value in one of its parts. */
export function note(part, name, value, set = parameters()) {
  const values = work(set)[part];
  if (values[name] !== value) changeWork({ [part]: { ...values, [name]: value } }, set);
}

/** What nn_core/live/views/homework/homework.py reads. */
export function asRequest() {
  const { links: runs, seeds, codeSeeds, ...others } = work();
  return { link: link(), ...who(), runs, ...others };
}

/** The `set` of the homework in hand: this tab's, or else the latest in this browser. */
export const doing = () => new URLSearchParams(String(tab.read().doing || remembered().doing));

/** Change it. With "", none is in hand. */
export function setDoing(text) {
  tab.write({ doing: text });
  remember({ doing: text });
}

/** Take the address's homework in hand. On a page with none, this tab holds on to what it has. */
export function noteDoing() {
  const set = [...parameters()].filter(([name]) => SET.includes(name));
  if (who()) setDoing(String(new URLSearchParams(set)));
  else if (who(doing())) tab.write({ doing: String(doing()) });
}

/** The homework in hand, on any page: `{title, student, name, address}`, or null. */
export function inHand() {
  const set = doing();
  return (
    who(set) && { ...who(set), title: set.get("homework"), address: addressOf("Homework", "", set) }
  );
}

/** If the homework in hand has that exercise: the student's `seed`, and any `text` that it holds. */
export function setExercise(name) {
  const set = doing();
  const { codeSeeds, programs } = work(set);
  if (!Object.hasOwn(codeSeeds, name)) return null;
  const program = programs[`${name}.py`];
  /** Keep a check's results for the hand-in. Code that passed is replaced only by more that does. */
  const keepCheck = (text, { outputs, passed }) => {
    const isBeaten = work(set).programs[`${name}.py`]?.passed && !passed;
    if (outputs && !isBeaten) note("programs", `${name}.py`, { text, outputs, passed }, set);
  };
  return { ...program, seed: Number(codeSeeds[name]), keepCheck };
}

function isInOthersFrame() {
  try {
    return top.location.origin !== location.origin;
  } catch {
    return true; // a browser hides the address of another site's page
  }
}

/** Why the student's work may be lost very soon, or "". */
export function storageWarning() {
  const advice = "Download your hand-in before you leave.";
  if (isUnsaved()) return `▲ This browser is not saving your work. ${advice}`;
  return isInOthersFrame()
    ? `▲ Inside another site's page, your work may not be kept. ${advice}`
    : "";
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

/** A link, less what is set. */
export const withoutSet = (text) =>
  changed(text, Object.fromEntries(SET.map((name) => [name, null])));

/**
 * Note where the student is in a lesson. Their first guess is the one that counts. The runs of the
 * number question are not theirs to choose, so those neither replace a try at the challenge nor are one.
 */
export function keepLesson(lesson, text) {
  if (!isOwn(lesson)) return;
  note("guesses", lesson, work().guesses[lesson] ?? parameters().get("guess"));
  if (parameters().get("part") !== "Number") note("links", lesson, withoutSet(text));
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
  if (isOwn(lesson)) note("met", lesson, withoutSet(link()));
});
