/** Going from page to page: the run goes along, and each page is found as it was left. */

import { changed, link, onAddress, onPlace, parameters } from "../lib/address.js";
import { remember, remembered, tab } from "../lib/storage.js";

const LESSONS = "Lessons"; // a lesson has a run of its own, which stays there

function pageOf({ pathname }) {
  return pathname.split("/").at(-1);
}

/** The parameters with which to open a page. */
export function linkFor(page) {
  const [{ run, pages }, here] = [tab.read(), [...parameters()]];
  const embedding = here.filter(([name]) => name.startsWith("embed"));
  const parts = [new URLSearchParams(embedding).toString()];
  if (pageOf(page) !== LESSONS) {
    // Edits that Python has yet to answer are not in `run`.
    const edits = pageOf(location) === LESSONS ? [] : here.filter(([name]) => /^set_/.test(name));
    const own = changed(pages[pageOf(page)] ?? "", { embed: null, embed_options: null });
    parts.unshift(run, own, new URLSearchParams(edits).toString());
  }
  return parts.filter(Boolean).join("&");
}

/** The edits that pick a data set, and bring back the visitor's own painting or table. */
export function picking(dataset) {
  const painting = dataset === "painted" ? remembered().painting : "";
  return { set_dataset: dataset, set_earlier: tab.read().left[dataset] || painting || null };
}

function leave(dataset, text) {
  tab.write({ left: { ...tab.read().left, [dataset]: text } });
}

/** From now on, note where the visitor is. */
export function keepPlace() {
  onPlace(({ run, own }) => {
    const [page, here] = [pageOf(location), parameters()];
    const hasOwnData =
      here.has("table") || (here.get("dataset") === "painted" && here.has("added"));
    if (hasOwnData) leave(here.get("dataset"), run);
    if ([LESSONS, "Homework"].includes(page)) return;
    tab.write({ run, pages: { ...tab.read().pages, [page]: own } });
  });
  // Only an edit replaces the painting that is kept: opening someone else's link does not.
  onAddress(() => {
    const here = parameters();
    const isEdited = here.has("set_added") || here.has("set_classes");
    if (!isEdited || here.get("dataset") !== "painted") return;
    remember({ painting: link() });
    leave("painted", link());
  });
}
