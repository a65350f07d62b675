/**
 * The address holds what is on screen, and only this module writes it. Views follow it.
 * What it means is for Python to say: see nn_core/live/address/place.py.
 */

import { Channel } from "./transport.js";

const channel = new Channel();
const [followers, editFollowers, placeFollowers] = [new Set(), new Set(), new Set()];
let followed = null; // the path and link that followers were last told of
let stepFrom = null; // the same, before an edit that Python has yet to answer
let current = null;
let edition = 0;
let unwritten = null; // the link, while the browser will not put it in the address

// Only a published site has a base. It is the page's address in the app, so that relative links
// lead to the same places in both. See static/site/page.html.
const base = globalThis.document?.querySelector?.("base#site-base");
const siteRoot = base && new URL("./", base.href).pathname;

/** The address's parameters, as one text. */
export function link() {
  return unwritten ?? location.search.slice(1);
}

/** The address's parameters, to read. */
export function parameters() {
  return new URLSearchParams(link());
}

/** The name of the page that the address, or a link, is on. Train's is empty. */
export function pageOf({ pathname } = location) {
  return base ? pathname.slice(siteRoot.length).split("/")[0] : pathname.split("/").at(-1);
}

/**
 * Every link to a page begins with this. On a published site a page is a folder, and its address
 * ends in a slash: without one a host redirects it, and S3 drops the parameters when it does.
 */
const pathTo = (page) => `./${page}${base && page ? "/" : ""}`;

/** The URL of a page, with some parameters. */
export function pageUrl(page, parameters = "") {
  const url = new URL(pathTo(page), document.baseURI);
  url.search = parameters;
  return url;
}

/** The same, as text for other people to open. Community Cloud adds /~/+/ to its own frame's. */
export function sharedAddress(page, parameters) {
  return pageUrl(page, parameters).href.replace("/~/+/", "/");
}

const isEmbedding = (name) => name.startsWith("embed");

/** The address's parameters that say that the page is embedded, as pairs. Every link keeps them. */
export function embedding() {
  return [...parameters()].filter(([name]) => isEmbedding(name));
}

/** Whether a parameter says how the page is shown (embedded or projected), not what it shows. */
export const isVenue = (name) => isEmbedding(name) || name === "projector";

/** The address of a page, with some parameters. An embedded or projected page stays so. */
export function addressOfPage(page, own = "") {
  const venue = [...parameters()].filter(([name]) => isVenue(name));
  return `${pathTo(page)}?${new URLSearchParams([...new URLSearchParams(own), ...venue])}`;
}

/** The latest description of the address by Python: its `run`, `own`, `sliders`, `notes`, and more. */
export function place() {
  return current;
}

/** A link with some parameters changed, and moved to its end. Null removes one; a list repeats it. */
export function changed(text, changes) {
  const all = new URLSearchParams(text);
  const isSame = ([name, value]) => String(all.getAll(name)) === String(value ?? "");
  const entries = Object.entries(changes);
  if (entries.every((entry) => !entry[0].startsWith("set_") && isSame(entry))) return text;
  for (const [name, value] of entries) {
    all.delete(name);
    for (const each of [value ?? []].flat()) all.append(name, each);
  }
  return all.toString().replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/** A page's path, however a link spells it. */
const standard = (pathname) => (base ? pageUrl(pageOf({ pathname })).pathname : pathname);

function write(text, path, replace) {
  const url = path + (text ? `?${text}` : "");
  unwritten = null;
  if (url === location.pathname + location.search) return;
  try {
    history[replace ? "replaceState" : "pushState"](null, "", replace ? url + location.hash : url);
  } catch {
    // Safari allows a hundred changes in ten seconds, and a sandboxed frame allows none.
    unwritten = text;
  }
}

function editsIn(text) {
  return String([...new URLSearchParams(text)].filter(([name]) => name.startsWith("set_")));
}

/** Go to a link, as one step that Back undoes; or with `replace`, in place of the present step. */
export function go(text, { path = location.pathname, replace = false } = {}) {
  const there = standard(path);
  if (!replace) stepFrom = isSettled() && followed !== `${there}?${text}` ? followed : null;
  const isEdit = editsIn(text) && editsIn(text) !== editsIn(link());
  write(text, there, replace);
  if (isEdit) tell(editFollowers);
  follow();
}

/** Change some parameters: `edit({ set_l2: "0.01" })`, or `edit({ curve: null })`. */
export function edit(changes, options) {
  go(changed(link(), changes), options);
}

/** One follower may stop another, as when it takes a page away. That one then hears nothing more. */
function tell(listening, ...news) {
  for (const follower of [...listening]) if (listening.has(follower)) follower(...news);
}

/** Tell every follower if the address has changed, then put it in its standard form. */
export async function follow() {
  if (base) {
    base.href = siteRoot + pageOf();
    write(link(), standard(location.pathname), true);
  }
  if (followed === `${location.pathname}?${link()}`) return;
  followed = `${location.pathname}?${link()}`;
  const asking = channel.ask({ view: "place", link: link(), ...current?.series });
  tell(followers);
  const answer = await asking;
  if (!answer) return;
  const { header } = answer;
  if (header.link !== undefined) {
    write(header.link, location.pathname, true);
    followed = `${location.pathname}?${link()}`;
  }
  // An edit that was refused, or changed nothing, would leave a step on which Back does nothing.
  if (stepFrom === followed && unwritten === null) history.back();
  stepFrom = null;
  current = { ...current, series: null, ...header, notes: header.notes ?? [header.problem] };
  tell(placeFollowers, current);
}

/** Tell every follower to ask again: the address is the same, but the code that trains is not. */
export function refollow() {
  [followed, edition] = [null, edition + 1];
  return follow();
}

/** A number that changes with that code, for the keys of what a view keeps. */
export const codeEdition = () => edition;

/** Moves of one slider in a row have one Undo. After this, the next move begins a new series. */
export function endSeries() {
  if (current) current.series = null;
}

/** Whether Python has described the address as it now stands. */
export function isSettled() {
  return current !== null && !channel.busy;
}

/** Hear of each change of the address, at once. Returns a function that stops that. */
export function onAddress(follower) {
  followers.add(follower);
  return () => followers.delete(follower);
}

/**
 * Hear of each edit as the visitor makes it, before Python has answered. Only an edit replaces
 * work that is kept: going Back, or opening a link, does not. Returns a function that stops that.
 */
export function onEdit(follower) {
  editFollowers.add(follower);
  return () => editFollowers.delete(follower);
}

/** Hear each new `place()`, beginning with the present one. Returns a function that stops that. */
export function onPlace(follower) {
  placeFollowers.add(follower);
  if (isSettled()) follower(current);
  return () => placeFollowers.delete(follower);
}

globalThis.addEventListener?.("popstate", ({ isTrusted }) => {
  if (isTrusted) stepFrom = null;
  unwritten = null;
  follow();
});
