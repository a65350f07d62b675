/** Carries a wish for the tour from Help, which is on every page, to the Train page. */

let isWanted = false;
let guide = null;

/** The tour begins now if its page is open, and otherwise when that page next opens. */
export function wantTour() {
  isWanted = !guide;
  guide?.();
}

/** Be the one who gives the tour. Returns a function that stops that. */
export function onTourWanted(begin) {
  guide = begin;
  if (isWanted) wantTour();
  return () => {
    if (guide === begin) guide = null;
  };
}
