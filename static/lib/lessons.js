/** What the lessons' views share: a lesson's words, links between screens, and progress. */

import {
  addressOfPage,
  changed,
  embedding,
  isVenue,
  link,
  onAddress,
  pageOf,
  pageUrl,
  parameters,
} from "./address.js";
import { el } from "./dom.js";
import { addressOf, isHomework, keepLesson, work } from "./homework.js";
import { loadSheet } from "./mount.js";
import { remember, remembered, tab } from "./storage.js";

const PAGE_LINK = /^(Step_by_step|Lessons|Compare|Draw)(\?|$)/;
const MOST_CARRIED = 20; // lessons from links whose progress is kept
const ORIGIN =
  "This lesson came in a link. It was written by whoever made the link, not by Glassnet.";
const PREVIEW = "This is a preview of your lesson.";

/** Whether a lesson's name carries the lesson: see nn_core/lessons/carried.py. */
export const isCarried = (name) => /^\.\d+\./.test(name);

/** The name of the lesson that a pasted link carries, if it has one. */
export const carriedIn = (text) => text.trim().match(/(?:^|[=,]|%2C)(\.\d+\.[\w-]*)/)?.[1];

/** Something kept by lesson, with only the last few of those that links carry. */
export function trimmed(byLesson, most) {
  const old = Object.keys(byLesson).filter(isCarried).slice(0, -most);
  return Object.fromEntries(Object.entries(byLesson).filter(([name]) => !old.includes(name)));
}

/** A lesson's title, after its number if it has one. */
export const heading = ({ position, title }) => (position ? `${position}. ${title}` : title);

/** The line that marks a lesson from a link as not ours. Its author's preview has the way back. */
export function origin(name) {
  if (!isCarried(name)) return "";
  loadSheet("lib/origin.css");
  const { preview } = tab.read();
  const isPreview = preview?.name === name && pageOf() === "Lessons" && !isHomework();
  const href = isPreview && addressOfPage("Teach", preview.from);
  const back = el("a", { href, "data-page": "" }, "Back to editing");
  const words = isPreview ? [PREVIEW, " ", back] : [ORIGIN];
  return el("div", { class: "gn-hint gn-origin", role: "note" }, ...words);
}

/** An element holding a lesson's own HTML, which Python made safe when it read the file. */
export function prose(tag, html) {
  loadSheet("lib/prose.css");
  const element = Object.assign(el(tag), { innerHTML: html });
  for (const anchor of element.querySelectorAll("a")) {
    if (!PAGE_LINK.test(anchor.getAttribute("href"))) continue;
    // Another of our pages opens without a reload, and stays embedded if this one is.
    const query = new URLSearchParams([...new URLSearchParams(anchor.search), ...embedding()]);
    anchor.href = pageUrl(pageOf(anchor), query);
    anchor.dataset.page = "";
  }
  return element;
}

/** Whether the page is in projector mode. */
export function isProjecting() {
  return ["1", "true"].includes(parameters().get("projector"));
}

/** The address of another screen of this page. An embedded or projected page stays so. */
export function screenAddress(text) {
  if (isHomework() && !text) return addressOf("Homework"); // its list of lessons
  if (isHomework()) return addressOf("Lessons", changed(text, { deal: parameters().get("deal") }));
  return addressOfPage(pageOf(), text);
}

/** A link to another screen of this page. */
export function screenLink(text, className, ...children) {
  return el("a", { href: screenAddress(text), class: className, "data-page": "" }, ...children);
}

/** The parameters of a lesson's first screen. */
export function opening(lesson) {
  return new URLSearchParams({ lesson }).toString();
}

/** The parameters with which the visitor left a lesson, if they have made their guess. */
export function progress(lesson, asHomework = isHomework()) {
  const kept = (asHomework ? work().links : remembered().lessons)[lesson];
  return typeof kept === "string" ? kept : null;
}

/** Whether a parameter, with its value, is one of the visitor's own settings or an edit. */
export const isSetting = ([name]) => /^(my|set)_/.test(name);

/** The part of a lesson's link that holds the visitor's own settings, and any edits to them. */
export function settingsOf(text) {
  const all = [...new URLSearchParams(text ?? "")];
  return String(new URLSearchParams(all.filter(isSetting)));
}

/** Save the visitor's guess, part and settings. The lesson goes last, to show that it is the latest. */
export function keepProgress(lesson, text) {
  const all = [...new URLSearchParams(text)];
  const kept = String(new URLSearchParams(all.filter(([key]) => !isVenue(key))));
  if (isHomework()) return keepLesson(lesson, kept);
  const { lessons, solved } = remembered();
  const { [lesson]: before, ...others } = lessons;
  if (kept === before && Object.keys(lessons).at(-1) === lesson) return;
  const left = trimmed({ ...others, [lesson]: kept }, MOST_CARRIED);
  remember({ lessons: left, solved: solved.filter((name) => !isCarried(name) || name in left) });
}

/** Call `follower` with the lesson that the address names, now and whenever the address changes. */
export function onLesson({ channel, stops }, follower) {
  const follow = async () => {
    if (!parameters().has("lesson")) return channel.cancel(); // the view is about to go
    const asked = link();
    const answer = await channel.ask({ view: "lesson", link: asked });
    if (answer) follower(answer.header, asked);
  };
  stops.push(onAddress(follow));
  follow();
}
