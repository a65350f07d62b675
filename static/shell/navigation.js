/** Going from page to page: the run goes along, and each page is found as it was left. */

import { changed, link, onAddress, onPlace, parameters } from "../lib/address.js";
import { remember, tab } from "../lib/storage.js";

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

/** From now on, note where the visitor is. */
export function keepPlace() {
  onPlace(({ run, own }) => {
    const page = pageOf(location);
    if (page !== LESSONS) tab.write({ run, pages: { ...tab.read().pages, [page]: own } });
  });
  // Only an edit replaces the painting that is kept: opening someone else's link does not.
  onAddress(() => {
    const here = parameters();
    const isEdited = here.has("set_added") || here.has("set_classes");
    if (isEdited && here.get("dataset") === "painted") remember({ painting: link() });
  });
}
