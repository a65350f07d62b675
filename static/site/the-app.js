/** What a site cannot do, and where to get it. */

import { link } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { linkFor } from "../shell/navigation.js";

const PAGE = "Full_app";
const OWN_COMPUTER = "http://localhost:8501/";

/** A line that says that something needs a server, and links to the page that says more. */
export function needsTheApp(what) {
  const renew = () => {
    anchor.search = linkFor(anchor);
  };
  const attributes = { href: `./${PAGE}`, "data-page": "", onclick: renew, onpointerdown: renew };
  const anchor = el("a", attributes, "the full app");
  return el("p", { class: "gn-hint" }, `${what} `, anchor, ".");
}

/** The ways to the full app. It also stands in for each page that the site lacks. */
export default class TheApp {
  /** @param frame see frame.js */
  constructor(main, { title, wanted: { path }, site: { app, source } }) {
    const isStandIn = path !== PAGE;
    const opening = (root, text) =>
      el("a", { href: `${root}${isStandIn ? path : ""}?${link()}` }, text);
    const adds =
      "This site trains in your browser. The full app has a server, and so adds Compare, Draw, " +
      "tables of your own, the live board, printed worksheets, and figures, models and code to save.";
    const get = source
      ? ["Get ", el("a", { href: source }, "Glassnet's source"), "."]
      : ["Ask whoever published this site for Glassnet's source."];
    const steps = [
      get,
      ["With Python 3.11 or newer, run ", el("code", {}, "make run"), " in its folder."],
      ["Then ", opening(OWN_COMPUTER, "open your run on your own computer"), "."],
    ];
    main.append(
      el("h2", {}, isStandIn ? `${title} is not on this site` : title),
      el("p", {}, adds),
      app ? el("p", {}, opening(app, "Open your run in the full app"), ".") : "",
      el("h3", {}, "To run it yourself"),
      el("ol", {}, ...steps.map((parts) => el("li", {}, ...parts))),
    );
  }
}
