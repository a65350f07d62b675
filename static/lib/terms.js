/**
 * Glossary terms. Any `dfn` with a `data-term` shows its meaning when it is tapped or focused,
 * whether this module marked it or Python did: see nn_core/lessons/glossary.py.
 */

import { addressOfPage, parameters } from "./address.js";
import { readTheme } from "./colours.js";
import { el, placeBeside, setText } from "./dom.js";
import { Channel } from "./transport.js";

const TERM = "dfn[data-term]";
const CARD = "gn-meaning";
let loading = null;
let known = null;
let open = null; // the term whose meaning is shown, and its card

/** Resolves to an object with the glossary's `terms`; or to null in a saved page, which has none. */
export function glossary() {
  loading ??= new Channel().ask({ view: "glossary" }).then(({ header }) => {
    known = header.terms ? { terms: header.terms, finder: new RegExp(header.pattern, "i") } : null;
    return known;
  });
  return loading;
}

function lookUp(words) {
  const form = words.toLowerCase();
  return known.terms.find(({ forms }) => forms.some((each) => [each, `${each}s`].includes(form)));
}

/** A text's pieces: plain ones, between the first uses of its terms. */
function piecesOf(text) {
  const [pieces, seen] = [[""], new Set()];
  for (const [at, piece] of text.split(known.finder).entries()) {
    const term = at % 2 && lookUp(piece);
    if (term && !seen.has(term)) pieces.push({ words: piece, title: term.title }, "");
    else pieces.push(pieces.pop() + piece);
    seen.add(term);
  }
  return pieces;
}

function mark(element, text, tabindex) {
  if (element.textContent === text && element.marked === text) return;
  element.marked = text;
  if (!known) {
    setText(element, text);
    return void glossary().then(() => {
      if (!known || element.textContent !== text) return;
      element.marked = null;
      mark(element, text, tabindex);
    });
  }
  const node = (piece) =>
    piece.title ? el("dfn", { "data-term": piece.title, tabindex }, piece.words) : new Text(piece);
  // When only its figures change, a sentence's terms stay, and so keep the focus.
  const [fresh, old] = [piecesOf(text).map(node), [...element.childNodes]];
  for (const [at, each] of fresh.entries()) {
    if (!old[at]) element.append(each);
    else if (old[at].dataset?.term === each.dataset?.term) setText(old[at], each.textContent);
    else old[at].replaceWith(each);
  }
  for (const each of old.slice(fresh.length)) each.remove();
}

/** As `setText`, for a sentence. Its terms can be tapped, or reached with Tab. */
export function setSentence(element, text) {
  mark(element, text, 0);
}

/** The same for a label or a heading, whose terms Tab passes over on its way to the controls. */
export function setLabel(element, text) {
  mark(element, text, -1);
}

/** A new element that holds a sentence. */
export function sentence(tag, text, attributes) {
  const element = el(tag, attributes);
  setSentence(element, text);
  return element;
}

/** A new element that holds a label. */
export function labelled(tag, text, attributes) {
  const element = el(tag, attributes);
  setLabel(element, text);
  return element;
}

/** The link to the lesson that shows a term, unless it would lead out of a task or to this page. */
export function lessonLink({ lesson, lessonTitle }) {
  const here = parameters();
  const isHandedOut = here.has("controls") || here.has("homework");
  if (!lessonTitle || isHandedOut || here.get("lesson") === lesson) return "";
  const href = addressOfPage("Lessons", { lesson });
  return el("a", { href, "data-page": "" }, `Lesson: ${lessonTitle}`);
}

function close() {
  const closing = open;
  open = null;
  closing?.element.removeAttribute("aria-describedby");
  closing?.watcher.disconnect();
  closing?.card.remove();
}

async function show(element) {
  const term = (await glossary())?.terms.find(({ title }) => title === element.dataset.term);
  if (!term || open?.element === element || document.activeElement !== element) return;
  close();
  const content = [el("b", {}, term.title), el("p", {}, term.meaning), lessonLink(term)];
  const card = el(
    "div",
    { class: "gn gn-callout", id: CARD, role: "note", tabindex: -1 },
    ...content,
  );
  // Streamlit gives its colours to each view, and not to the page.
  (document.querySelector("[data-view=shell]") ?? document.body).append(card);
  readTheme(card);
  placeBeside(card, element);
  element.setAttribute("aria-describedby", CARD);
  const watcher = new IntersectionObserver((all) => all.at(-1).isIntersecting || close());
  watcher.observe(element);
  open = { element, card, watcher };
}

function follow({ target }) {
  const element = target.closest?.(TERM);
  if (element) show(element);
  else if (!open?.card.contains(target)) close();
}

/** The card is elsewhere in the page, but its link comes straight after its term. */
function onKey(event) {
  if (!open) return;
  const { element, card } = open;
  const [link, isOnCard] = [card.querySelector("a"), card.contains(event.target)];
  if (isOnCard && ["Tab", "Escape"].includes(event.key)) element.focus();
  if (event.key === "Escape") {
    event.stopPropagation(); // a menu that holds the term stays open
    close();
  } else if (event.key === "Tab" && link && isOnCard === event.shiftKey) {
    event.preventDefault();
    if (!isOnCard) link.focus();
  }
}

function onClick(event) {
  const element = event.target.closest?.(TERM);
  if (!element) return;
  event.preventDefault(); // a label around it would pass the focus to its control
  element.focus();
  show(element);
}

for (const type of ["focusin", "pointerdown"]) addEventListener(type, follow, true);
addEventListener("click", onClick, true);
addEventListener("keydown", onKey, true);
addEventListener("scroll", () => open && placeBeside(open.card, open.element), true);
addEventListener("resize", () => open && placeBeside(open.card, open.element));
