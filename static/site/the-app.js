/** What a site cannot do, and where to get it. */

import { el } from "../lib/dom.js";

/** A line that says how to get something that needs a server. */
export function needsTheApp(what) {
  const how = " the full app: get Glassnet's source, and in its folder run ";
  return el("p", { class: "gn-hint" }, what, how, el("code", {}, "make run"), ".");
}

/** In place of a page that the site lacks. */
export default class TheApp {
  constructor(main, { title }) {
    main.append(el("h2", {}, `${title} is not on this site`), needsTheApp("It needs"));
  }
}
