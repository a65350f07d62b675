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
    if (scene) scene.isRecorded = true;
    options.off = (off?.match(/\d+:\d+/g) ?? []).map((node) => node.split(":").map(Number));
  });
};

const root = document.querySelector("main").appendChild(el("div", { class: "gn" }));
readTheme(root);
go(link() || recording.link, { replace: true });
const player = new Player(root, recording.player);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  readTheme(root);
  player.retheme();
});
