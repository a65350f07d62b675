/**
 * All that the browser side knows of Streamlit's own page, none of which is public API.
 *
 * Streamlit keeps a copy of the address, and renews it, with a rerun, on `popstate` alone. A slider
 * needs no rerun, so Streamlit is told of a new address only when one of its widgets is next used.
 */

import { onPlace } from "../lib/address.js";

let told = location.href;

/** Have Streamlit run the page for the address as it now stands. */
export function rerun() {
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Join Streamlit's page to the address. A view's own link to a page has `data-page`.
 * @param {(page: URL) => string} linkFor the parameters to take along to another page
 * @param {(page: URL, link: string) => void} open
 */
export function attach(linkFor, open) {
  addEventListener("popstate", () => {
    told = location.href;
  });
  const pageLink = (event) => event.target.closest?.("[data-testid=stPageLink-NavLink]");
  const renew = (event) => {
    const anchor = pageLink(event);
    if (anchor?.getAttribute("href") === "") anchor.href = "./"; // Streamlit's link to the root
    if (anchor) anchor.search = linkFor(new URL(anchor.href));
    else if (told !== location.href && !event.target.closest?.(".gn")) rerun();
  };
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, renew, true);
  }
  const onClick = (event) => {
    const anchor = pageLink(event) ?? event.target.closest?.("a[data-page]");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    const page = new URL(anchor.href);
    open(page, pageLink(event) ? linkFor(page) : page.search.slice(1));
  };
  addEventListener("click", onClick, true);

  // After a restart the server knows none of the widgets, and would miss the first one used.
  const app = document.querySelector("[data-testid=stApp]");
  const state = "data-test-connection-state";
  new MutationObserver(() => app.getAttribute(state) === "CONNECTED" && rerun()).observe(app, {
    attributeFilter: [state],
  });

  // On Community Cloud the app is in a frame, and the address that people see is the outer one.
  onPlace(() => {
    const message = { stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search };
    if (parent !== window) parent.postMessage(message, location.origin);
  });
}
