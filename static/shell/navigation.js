/** Going from page to page: the run goes along, and each page is found as it was left. */

import {
  changed,
  embedding,
  go,
  link,
  onAddress,
  onEdit,
  onPlace,
  pageOf,
  parameters,
  place,
} from "../lib/address.js";
import { announce, isUndoing } from "../lib/notice.js";
import { remember, remembered, tab } from "../lib/storage.js";

const OWN_RUNS = ["Lessons", "Code"]; // a lesson or an exercise has its own run, which stays there
const MOST_ERASED = 20;

/** The parameters with which to open a page. */
export function linkFor(page) {
  const { run, pages } = tab.read();
  const parts = [new URLSearchParams(embedding()).toString()];
  if (!OWN_RUNS.includes(pageOf(page))) {
    const own = changed(pages[pageOf(page)] ?? "", { embed: null, embed_options: null });
    parts.unshift(run, own);
  }
  return parts.filter(Boolean).join("&");
}

/** The edits that pick a data set, and bring back the visitor's own painting, table or pictures. */
export function picking(dataset) {
  const painting = dataset === "painted" ? remembered().painting : "";
  return { set_dataset: dataset, set_earlier: tab.read().left[dataset] || painting || null };
}

function leave(dataset, text) {
  tab.write({ left: { ...tab.read().left, [dataset]: text } });
}

/** The numbers of a painting's points, however its link spells them. */
function pointsOf(text) {
  const all = new URLSearchParams(text);
  return (all.get("set_added") ?? all.get("added") ?? "").split(/[,:]/).filter(Boolean).map(Number);
}

function keepPainting() {
  remember({ painting: link() });
  leave("painted", link());
}

/** An edit replaces the painting that is kept. The tab notes any that lost points in that way. */
function notePainted() {
  const [here, kept] = [parameters(), pointsOf(remembered().painting)];
  if (here.get("dataset") !== "painted" || !(here.has("set_added") || here.has("set_classes")))
    return;
  if (pointsOf(link()).length < kept.length) {
    tab.write({ erased: [...tab.read().erased, String(kept)].slice(-MOST_ERASED) });
  }
  keepPainting();
}

/** Going Back to such a painting undoes the loss. */
function noteRestored() {
  const [shown, kept] = [link(), remembered().painting].map(pointsOf);
  if (shown.length > kept.length && tab.read().erased.includes(String(shown))) keepPainting();
}

function hasSharedRun() {
  return ![...OWN_RUNS, "Homework"].includes(pageOf());
}

/** Edits go along with the run before Python has answered them. */
function notePending() {
  if (!hasSharedRun()) return;
  const here = parameters();
  if (isUndoing()) {
    // Undo puts a whole earlier run in the address, beside the page's own parameters.
    const own = [...new URLSearchParams(place()?.own).keys()].map((name) => [name, null]);
    return tab.write({ run: changed(link(), Object.fromEntries(own)) });
  }
  const names = [...here.keys()].filter((name) => /^set_(?!sweep)/.test(name)); // a sweep stays
  const edits = Object.fromEntries(names.map((name) => [name, here.getAll(name)]));
  tab.write({ run: changed(tab.read().run, edits) });
}

const pageOnScreen = () => location.pathname;
let inHomework = null; // the last address, if it was one of a homework's

/** A page that has no homework's banner says once that the homework was left, with the way back. */
function noteHomework() {
  const [left, title] = [inHomework, parameters().get("homework")];
  const hasBanner = ["Lessons", "Homework"].includes(pageOf());
  inHomework = title && hasBanner ? { title, text: link(), path: location.pathname } : null;
  const leadsBack = pageOf() === "Code" || parameters().get("view") === "report";
  if (!left || hasBanner || leadsBack) return;
  const text = `You have left “${left.title}”. Your work on it is kept.`;
  announce(text, () => go(left.text, { path: left.path }), pageOnScreen);
}

/** From now on, note where the visitor is. */
export function keepPlace() {
  onPlace(({ run, own }) => {
    const [page, here] = [pageOf(), parameters()];
    const hasOwnData =
      here.has("table") ||
      here.has("pictures") ||
      (here.get("dataset") === "painted" && here.has("added"));
    if (hasOwnData) leave(here.get("dataset"), run);
    if (hasSharedRun()) tab.write({ run, pages: { ...tab.read().pages, [page]: own } });
  });
  onEdit(notePending);
  onEdit(notePainted);
  onAddress(noteRestored);
  onAddress(noteHomework);
  noteHomework();
}
