/** A lesson's measures of a finished run, and in its challenge, whether they meet the goal. */

import { count } from "../lib/format.js";
import { remember, remembered } from "../lib/storage.js";

/**
 * The tone, title and text of the line under the pictures. A met challenge is remembered, unless
 * the run `isBehind` the address, whose newer settings would then wrongly get the credit.
 */
export function challengeLine({ check, divergedAt }, parameters, isBehind) {
  if (divergedAt) return ["warns", `Diverged at step ${count(divergedAt)}`, ""];
  const isChallenge = parameters.get("part") === "Challenge";
  const parts = check.lines.map(({ label, value, met, needs }) => {
    return `${label}: ${value}${isChallenge ? (met ? " ✓" : ` ✗ (needs ${needs})`) : ""}`;
  });
  if (!isChallenge) return ["", "", parts.join(" · ")];
  const [{ lesson }, { solved }] = [check, remembered()];
  if (check.met && !isBehind) {
    if (!solved.includes(lesson)) remember({ solved: [...solved, lesson] });
    dispatchEvent(new CustomEvent("challengemet", { detail: lesson }));
  }
  return [check.met ? "good" : "", check.met ? "Challenge met" : "Not yet", parts.join(" · ")];
}
