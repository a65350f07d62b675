/** What a site cannot do, and where to get it. */

import { link, pageUrl } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { linkFor } from "../shell/navigation.js";

const PAGE = "Full_app";
const OWN_COMPUTER = "http://localhost:8501/";
const ADDS = [
  "training on a table of your own",
  "reading digits from a photo or a camera",
  "opening a saved model",
  "the live board, on which a teacher follows a class",
  "saving SVG figures, Compare's figures, GIF animations and ONNX models",
];

/** A line that says that something needs a server, and links to the page that says more. */
export function needsTheApp(what) {
  const renew = () => {
    anchor.search = linkFor(anchor);
  };
  const attributes = { href: pageUrl(PAGE), "data-page": "", onclick: renew, onpointerdown: renew };
  const anchor = el("a", attributes, "the full app");
  return el("p", { class: "gn-hint" }, `${what} `, anchor, ".");
}

/** The page that says what the full app adds, and the ways to it. */
export default class TheApp {
  /** @param frame see frame.js */
  constructor(main, { title, site: { app, source } }) {
    const opening = (root, text) => el("a", { href: `${root}?${link()}` }, text);
    const get = source
      ? ["Get ", el("a", { href: source }, "Glassnet's source"), "."]
      : ["Ask whoever published this site for Glassnet's source."];
    const steps = [
      get,
      ["With Python 3.11 or newer, run ", el("code", {}, "make run"), " in its folder."],
      ["Then ", opening(OWN_COMPUTER, "open your run on your own computer"), "."],
    ];
    main.append(
      el("h2", {}, title),
      el("p", {}, "This site trains in your browser. The full app has a server, and so it adds:"),
      el("ul", {}, ...ADDS.map((each) => el("li", {}, each))),
      app ? el("p", {}, opening(app, "Open your run in the full app"), ".") : "",
      el("h3", {}, "To run it yourself"),
      el("ol", {}, ...steps.map((parts) => el("li", {}, ...parts))),
    );
  }
}
