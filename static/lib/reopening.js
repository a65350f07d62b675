/** How a page will be found when the visitor next goes to it: see shell/navigation.js. */

import { changed } from "./address.js";
import { tab } from "./storage.js";

/** Change some of the parameters with which a page was left. */
export function reopenWith(page, changes) {
  const { pages } = tab.read();
  tab.write({ pages: { ...pages, [page]: changed(pages[page] ?? "", changes) } });
}
