/** The headline that says what the page is, and the offer of a tour. */

import { embedding } from "../lib/address.js";
import { el } from "../lib/dom.js";
import { remember, remembered } from "../lib/storage.js";
import { setLabel, setSentence } from "../lib/terms.js";
import { onTourWanted } from "../lib/tour-request.js";
import { View } from "../lib/view.js";
import { Tour } from "./tour.js";

export default class Welcome extends View {
  constructor(root, options) {
    super(root);
    [this.headline, this.sentence] = [el("h2"), el("p")];
    this.tour = this.own(new Tour(root));
    this.offer = el("button", { hidden: "", onclick: () => this.begin() }, "Take the tour");
    root.classList.add("gn-welcome");
    root.append(el("div", { class: "gn-row" }, this.headline, this.sentence), this.offer);
    this.update(options);
    this.stops.push(onTourWanted(() => this.begin()));
  }

  /** @param options as nn_core/live/address/forms/welcome.py gives them */
  update({ headline, sentence, offersTour }) {
    setLabel(this.headline, headline);
    setSentence(this.sentence, sentence);
    if (!offersTour || embedding().length) this.offer.hidden = true;
    else if (!remembered().wasOfferedTour) {
      this.offer.hidden = false;
      remember({ wasOfferedTour: true });
    }
    if (!offersTour) this.tour.end();
  }

  begin() {
    this.offer.hidden = true;
    this.tour.begin();
  }
}
