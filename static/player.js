/** The live view. Python trains; this asks for frames, keeps the cursor and draws every picture. */

import { Chart } from "./chart.js";
import { theme } from "./colours.js";
import { ColumnsView } from "./columns-view.js";
import { DigitsView } from "./digits-view.js";
import { el } from "./dom.js";
import { count, number } from "./format.js";
import { PlaneView } from "./plane-view.js";
import { lastShown, Playback } from "./playback.js";
import { Readout } from "./readout.js";
import { Toolbar } from "./toolbar.js";
import { Transport } from "./transport.js";
import { group } from "./wire.js";

const VIEWS = { plane: PlaneView, images: DigitsView, columns: ColumnsView };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export default class Player {
  constructor(root, send) {
    this.root = root;
    this.transport = new Transport(send);
    this.toolbar = new Toolbar(this.commands());
    this.readout = new Readout();
    this.chart = new Chart();
    this.side = el("div", { class: "gn-side" }, this.readout.element, this.chart.element);
    this.stage = el("div", { class: "gn-stage" });
    this.paints = 0;
    root.classList.add("gn-player");
    root.dataset.testid = "player";
    root.player = this; // for tests and benchmarks
    root.append(this.toolbar.element, this.stage);
    this.stop = this.transport.keepAsking((now) => this.onFrame(now));
  }

  commands() {
    const act = (action) => this.transport.act(action);
    const step = () => this.playback.frames[this.playback.index].scores.step;
    // While a mid-run change is being chosen, it follows the cursor; playing on cancels it.
    const settle = () => {
      if (this.options.branching)
        act({ do: "branch", step: this.playback.playing ? null : step() });
    };
    const seek = (index) => this.playback.seek(index);
    const commands = {
      toggle: () => (this.playback.playing ? seek(this.playback.index) : this.playback.play()),
      step: () => seek(this.playback.index + 1),
      back: () => seek(this.playback.index - 1),
      restart: () => {
        seek(0);
        this.playback.play();
      },
      seek,
      settle,
      branch: () => {
        seek(this.playback.index);
        act({ do: "branch", step: this.options.branching ? null : step() });
      },
      longer: () => act({ do: "longer" }),
    };
    const wrap = ([name, command]) => [
      name,
      (value) => {
        if (!this.playback?.frames.length) return;
        command(value);
        if (["toggle", "step", "back", "restart"].includes(name)) settle();
        this.invalidate();
      },
    ];
    return Object.fromEntries(Object.entries(commands).map(wrap));
  }

  invalidate() {
    this.drawn = null;
    this.reported = null;
  }

  update(header, arrays) {
    this.transport.heard();
    this.options = header.view;
    this.serverRun = header.run;
    if (header.run !== this.playback?.run) {
      if (!header.scene) return; // its first message was missed; the next request fetches it
      this.begin(header.run, { ...header.scene, ...group(arrays, "scene") });
    }
    const look = [
      theme.version,
      this.options.paint,
      this.playback.run,
      this.options.refused,
    ].join();
    if (look !== this.look) this.view.setScene(this.playback.scene, this.options);
    this.look = look;
    this.view.setOptions?.(this.options);
    this.playback.receive(header, arrays);
    this.invalidate();
    if (this.playback.run !== lastShown.run && this.playback.frames.length) this.draw();
  }

  begin(run, scene) {
    const previous = this.playback;
    const [parent, step] = scene.continues ?? [];
    const goesOn = previous && parent === previous.run;
    this.playback = new Playback(run, scene, goesOn ? previous : null, step);
    if (reducedMotion.matches) this.playback.seek(Number.POSITIVE_INFINITY); // straight to the result
    if (previous?.scene.subject !== scene.subject) {
      this.ghost = null;
    } else if (!goesOn || previous.have > step) {
      this.ghost = {
        label: previous.scene.label,
        scores: previous.frames.map((frame) => frame.scores),
      };
    }
    if (scene.kind !== previous?.scene.kind) {
      this.view = new VIEWS[scene.kind](
        (action) => this.transport.act(action),
        () => this.invalidate(),
      );
      this.stage.replaceChildren(...this.view.elements, this.side);
    }
    this.stage.dataset.kind = scene.kind;
    this.stage.dataset.deep = scene.sizes.length > 4;
  }

  /** Move on and paint. Returns what to ask the server for, or null. */
  onFrame(now) {
    const seconds = Math.min(now - (this.before ?? now), 250) / 1000;
    this.before = now;
    const { playback } = this;
    if (!this.serverRun || this.transport.expecting) return null;
    if (this.serverRun !== playback?.run) return { run: this.serverRun, have: -1, want: 4 };
    playback.advance(seconds, this.toolbar.speed);
    if (playback.frames.length) this.draw();
    return playback.request(this.toolbar.speed);
  }

  draw() {
    const { playback } = this;
    const { index, frames } = playback;
    const share = reducedMotion.matches ? 0 : playback.cursor - index;
    const moving = playback.playing || playback.target !== null;
    const picture = `${index + share} ${moving}`;
    if (picture === this.drawn) return;
    this.drawn = picture;
    this.view.show(frames[index], frames[index + 1] ?? frames[index], share, moving);
    this.paints++;

    // Numbers are always those of a real snapshot, so they change less often than the pictures.
    if (`${index} ${moving}` === this.reported) return;
    this.reported = `${index} ${moving}`;
    this.toolbar.show(playback, this.options);
    this.readout.show(playback, this.view.without?.(frames[index]) ?? null);
    this.drawChart();
    Object.assign(lastShown, { run: playback.run, step: frames[index].scores.step });
    Object.assign(this.root.dataset, lastShown);
  }

  drawChart() {
    const { scene, frames, index, end, atEnd } = this.playback;
    const scores = frames.slice(0, index + 1).map((frame) => frame.scores);
    const curves = [
      { label: "training", colour: theme.text, scores, key: "train_loss" },
      { label: "test", colour: theme.test, scores, key: "test_loss", dashed: true },
    ];
    if (this.ghost) {
      const ghost = { colour: "#8a97a6aa", scores: this.ghost.scores, faint: true };
      curves.push(
        { ...ghost, label: `before (${this.ghost.label})`, key: "train_loss" },
        { ...ghost, label: "test before", key: "test_loss", dashed: true },
      );
    }
    const marks = scene.changes.map(([step, rate, l2]) => [
      step,
      `rate ${number(rate)}, λ ${number(l2)}`,
    ]);
    if (atEnd && end.divergedAt)
      marks.push([end.divergedAt, `diverged at step ${count(end.divergedAt)}`]);
    // The axis widens twice on the way, so that the first quick fall can be seen.
    const spans = [16, 4, 1].map((share) =>
      Math.min(Math.max(scene.steps / share, 10), scene.steps),
    );
    const span = spans.find((steps) => steps >= scores.at(-1).step);
    this.chart.show(curves, end?.divergedAt ?? span, marks);
  }

  destroy() {
    this.stop();
    this.toolbar.destroy();
  }
}
