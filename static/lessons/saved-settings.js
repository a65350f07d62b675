/**
 * Keeps a student's settings for each lesson. Back, or a link, can hide the ones that are saved.
 * An edit then replaces them unseen, so it is announced, with a way to undo it.
 */

import { link, parameters } from "../lib/address.js";
import { isProjecting, isSetting, keepProgress, progress, settingsOf } from "../lib/lessons.js";
import { announce, restore } from "../lib/notice.js";

const lessonOnScreen = () =>
  String(["lesson", "deal", "guess"].map((name) => parameters().get(name)));

/** A lesson's link with other settings. */
function withSettings(text, settings) {
  const rest = [...new URLSearchParams(text)].filter((entry) => !isSetting(entry));
  return `${new URLSearchParams(rest)}&${settings}`;
}

export class SavedSettings {
  before = null; // the last lesson heard of: its name, the settings shown and those saved

  /** Save an edit as it is made, before Python has answered. */
  keepEdit() {
    const here = parameters();
    if (!here.has("lesson") || !Number(here.get("guess"))) return;
    if (isProjecting() && this.hidden(here.get("lesson"))) return; // a class starts afresh
    keepProgress(here.get("lesson"), link());
  }

  /** A lesson's saved settings, if others were last on screen. */
  hidden(name) {
    const { before } = this;
    return before?.name === name && before.saved !== before.settings && before.saved;
  }

  /** Take in Python's description of the link that was `asked`. */
  hear({ name, guess, link: shown }, asked) {
    const saved = settingsOf(progress(name));
    const losesNothing = !saved || [shown, asked].map(settingsOf).includes(saved);
    if (guess && losesNothing) keepProgress(name, shown);
    const [hidden, settings] = [this.hidden(name), settingsOf(shown)];
    const isReplaced = hidden && hidden !== settingsOf(progress(name));
    if (isReplaced && /set_(?!undo)/.test(asked)) {
      if (settings === this.before.settings) {
        keepProgress(name, withSettings(shown, hidden)); // the edit was refused
      } else {
        const text = "Your changes replaced the settings that were saved for this lesson.";
        announce(text, () => restore(hidden), lessonOnScreen);
      }
    }
    this.before = { name, settings, saved: settingsOf(progress(name)) };
  }
}
