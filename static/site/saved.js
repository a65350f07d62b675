/** Starts a run that was saved as one HTML file: see nn_core/live/views/train/one_file.py. */

import { changed, go, link } from "../lib/address.js";
import { readTheme } from "../lib/colours.js";
import { el } from "../lib/dom.js";
import { connection } from "../lib/transport.js";
import Player from "../train/player.js";
import { amended, plainAnswer, replayRun } from "./replay.js";

const recording = JSON.parse(document.getElementById("recording").text);
const decoded = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const films = new Map(Object.entries(recording.films).map(([name, text]) => [name, decoded(text)]));

// The player silences nodes by itself, so that is the one edit that needs no Python.
connection.carry = async ({ view, link, film }) => {
  const parameters = new URLSearchParams(link);
  const off = parameters.get("set_off") ?? parameters.get("off");
  const standard = changed(link, { set_off: null, off: off || null });
  if (view === "place") return plainAnswer({ link: standard, notes: [] });
  if (view !== "run") return plainAnswer({ problem: "A saved page cannot work this out." });
  const recorded = films.get(parameters.get("weights")) ?? films.get("");
  return amended(replayRun(recorded, { link: standard, film }), ({ options, scene }) => {
    if (scene) scene.seconds = undefined; // nothing is left to train
    options.off = (off?.match(/\d+:\d+/g) ?? []).map((node) => node.split(":").map(Number));
  });
};

const root = document.querySelector("main").appendChild(el("div", { class: "gn" }));
readTheme(root);
go(link() || recording.link, { replace: true });
const player = new Player(root, recording.player);
function retheme() {
  readTheme(root);
  player.retheme();
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme);

// A notebook sends a port, to say whether its theme is dark and to hear how tall the player is.
// See nn_core/notebooks/showing.py.
addEventListener("message", ({ data, ports: [port] }) => {
  if (data !== "glassnet-notebook") return;
  const rules = [...document.styleSheets[0].cssRules];
  const forDark = rules.filter(({ media }) => media?.mediaText.includes("color-scheme: dark"));
  port.onmessage = ({ data: isDark }) => {
    const [{ style }, scheme] = [document.documentElement, isDark ? "dark" : "light"];
    if (style.colorScheme === scheme) return;
    style.colorScheme = scheme;
    for (const { media } of forDark) media.mediaText = isDark ? "all" : "not all";
    retheme();
  };
  document.documentElement.classList.add("in-notebook");
  // No one event tells of a new theme in every kind of notebook, so this keeps asking.
  setInterval(() => port.postMessage(root.dataset.step ? document.body.offsetHeight : 0), 200);
});
