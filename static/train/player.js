/** The live view. Python trains; this keeps the cursor and draws every picture. */

import { edit, link, onAddress, parameters } from "../lib/address.js";
import { theme } from "../lib/colours.js";
import { el } from "../lib/dom.js";
import { hold } from "../lib/hold.js";
import { View } from "../lib/view.js";
import { Feed, lastShown } from "../running/feed.js";
import { Toolbar } from "../running/toolbar.js";
import { ColumnsView } from "./columns-view.js";
import { Curves } from "./curves.js";
import { DigitsView } from "./digits-view.js";
import { Footer } from "./footer.js";
import { PlaneView } from "./plane-view.js";
import { Previews } from "./previews.js";
import { Readout } from "./readout.js";
import { PictureTabs } from "./tabs.js";

const VIEWS = { plane: PlaneView, curve: PlaneView, images: DigitsView, columns: ColumnsView };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export default class Player extends View {
  /** @param {{tools: boolean, paint: boolean, fix: boolean, panels: string[]}} allowed */
  constructor(root, allowed) {
    super(root);
    this.feed = this.own(new Feed((before) => this.hear(before)));
    this.previews = this.own(new Previews());
    this.toolbar = this.own(new Toolbar(this.commands()));
    this.readout = new Readout();
    this.curves = new Curves();
    this.footer = new Footer();
    this.tabs = this.own(new PictureTabs(this));
    this.side = el("div", { class: "gn-stack gn-side" }, this.readout.element, this.curves.element);
    this.stage = el("div", { class: "gn-stage" }, el("progress", { "aria-label": "Starting" }));
    this.paints = 0;
    root.classList.add("gn-stack", "gn-player");
    root.dataset.testid = "player";
    root.player = this; // for tests and benchmarks
    root.append(this.toolbar.element, this.stage, this.footer.element);
    this.update(allowed);

    this.stops.push(onAddress(() => this.feed.follow()));
    this.feed.follow();
    const tick = (now) => {
      this.animation = requestAnimationFrame(tick);
      this.onFrame(now);
    };
    this.animation = requestAnimationFrame(tick);
    this.stops.push(() => cancelAnimationFrame(this.animation));
  }

  /** The run of the address. While a slider is held, a preview is drawn in its place. */
  get playback() {
    return this.feed.playback;
  }

  /** A parameter that says how the pictures are drawn. A lesson has its own defaults for some. */
  look(name) {
    return parameters().get(name) ?? this.feed.options.looks[name];
  }

  /** Change one. The address need not hold its default: the lesson's, or else `usual`. */
  setLook(name, value, usual) {
    edit({ [name]: value === (this.feed.options.looks[name] ?? usual) ? null : value });
  }

  update(allowed) {
    if (JSON.stringify(allowed) === JSON.stringify(this.allowed)) return;
    this.allowed = allowed;
    this.stage.dataset.panels = allowed.panels.join(" ");
    this.stage.dataset.count = allowed.panels.length;
    this.retheme();
  }

  retheme() {
    this.staged = null;
    this.invalidate();
  }

  invalidate() {
    this.drawn = this.reported = null;
  }

  commands() {
    const { feed } = this;
    const seek = (index) => this.playback.seek(index);
    const commands = {
      toggle: () => (this.playback.playing ? seek(this.playback.index) : this.playback.play()),
      step: () => seek(this.playback.index + 1),
      back: () => seek(this.playback.index - 1),
      restart: () => this.playback.seek(0, true),
      scrub: seek,
      settle: () => {},
      branch: () => {
        seek(this.playback.index);
        const { step } = this.playback;
        edit({ from: this.toolbar.isFinishing ? null : step, at: feed.pausedAt });
      },
      longer: () => {
        if (feed.options.sameStart) feed.goesOnFrom = this.playback.step;
        edit({ set_steps: feed.options.longer });
      },
    };
    const wrap = ([name, command]) => [
      name,
      (value) => {
        if (!this.playback || feed.isChanging) return;
        feed.isScrubbing = name === "scrub";
        command(value);
        // The address holds a pause, so that a reload, a link and Save all keep to that step.
        if (!["scrub", "longer"].includes(name)) edit({ at: feed.pausedAt }, { replace: true });
        this.invalidate();
      },
    ];
    return Object.fromEntries(Object.entries(commands).map(wrap));
  }

  /** Stop on the frame shown, as the button does. */
  pause() {
    if (this.playback.playing) this.commands().toggle();
  }

  hear(before) {
    const { playback, feed } = this;
    if (before && before.run !== playback.run) this.curves.leaveGhost(before, playback);
    this.invalidate();
    this.root.dataset.problem = Boolean(feed.problem);
    if (feed.problem) this.footer.showProblem(feed.problem);
    else if (!hold.now) this.draw(playback);
    // A link may name a step between two frames. The one shown is the one that Save names.
    const isPaused = !feed.problem && feed.options.at !== null && feed.pausedAt !== null;
    if (isPaused && !feed.isScrubbing) edit({ at: feed.pausedAt }, { replace: true });
  }

  onFrame(now) {
    const seconds = Math.min(now - (this.before ?? now), 250) / 1000;
    this.before = now;
    const { playback, feed } = this;
    this.root.classList.toggle("gn-behind", Boolean(playback && feed.isBehind && !feed.problem));
    if (!playback || feed.problem) return;
    if (hold.now && !feed.isChanging) return this.preview(hold.now);
    if (this.previewing) this.previews.stop();
    this.previewing = null;
    if (feed.isChanging) return; // what is drawn stays until the new run comes
    playback.advance(seconds, this.toolbar.speed);
    if (!feed.isBehind) this.tabs.tab?.supply(playback);
    this.draw(playback);
    feed.supply(this.toolbar.speed);
  }

  preview(held) {
    const { playback } = this;
    const step = playback.step === playback.stops.at(-1) ? null : playback.step;
    const { still, state } = this.previews.follow(held, link(), step, playback.scene.raw);
    if (state !== this.previewing) this.reported = this.drawn = null;
    this.previewing = state;
    this.draw(still ?? playback);
  }

  /** Get the panels ready for a run, if they are not. */
  setStage(shown) {
    const { scene } = shown;
    const options = { ...this.feed.options, off: shown.off ?? this.feed.options.off };
    if (scene.kind !== this.stage.dataset.kind) {
      this.view = new VIEWS[scene.kind](() => this.invalidate(), scene.kind);
      this.stage.replaceChildren(this.tabs.element, ...this.view.elements, this.side);
      this.stage.dataset.kind = scene.kind;
    }
    if (this.staged !== scene) {
      this.stage.dataset.deep = scene.sizes.length > 4;
      this.view.setScene(scene, this.allowed.paint && options.paint);
    }
    this.staged = scene;
    this.tabs.follow(options);
    this.view.setOptions?.(options, parameters());
    return options;
  }

  draw(shown) {
    const { index, frames, cursor, playing, target } = shown;
    // A run that goes on from a later step is not shown from its start meanwhile.
    const goesOn = playing || this.view?.held?.size;
    const isCatchingUp = goesOn && target !== null && this.view && shown.scene !== this.staged;
    if (isCatchingUp) return this.footer.showTraining(shown);
    const share = reducedMotion.matches ? 0 : cursor - index;
    const moving = !this.previewing && (playing || target !== null);
    const state = `${shown.run} ${index} ${moving} ${Boolean(this.previewing)} ${theme.version}`;
    if (`${state} ${share}` === this.drawn) return;
    this.drawn = `${state} ${share}`;
    // Numbers are always those of a real snapshot, so they change less often than the pictures.
    const options = state !== this.reported && this.setStage(shown);
    const quick = moving || Boolean(this.previewing);
    this.view.show(frames[index], frames[index + 1] ?? frames[index], share, quick);
    this.tabs.tab?.show(shown, share, Boolean(options));
    this.paints++;
    if (!options) return;
    this.reported = state;
    this.toolbar.show(shown, options, this.allowed);
    const measured = this.tabs.tab?.measured ?? {};
    const without = this.view.without?.(frames[index]) ?? null;
    this.readout.show(shown, without, { ...options, measured }, this.allowed);
    this.curves.show(shown, shown === this.playback ? null : this.playback);
    const { previewing, allowed, feed } = this;
    this.footer.show(shown, { ...options, measured }, allowed, previewing, feed.isBehind);
    const step = frames[index].scores.step;
    if (shown === this.playback) Object.assign(lastShown, { run: shown.run, step });
    if (shown === this.playback && !this.feed.isBehind) {
      lastShown.picture = { stamp: `${shown.run} ${step}`, link: link(), frame: frames[index] };
    }
    Object.assign(this.root.dataset, { run: shown.run, step });
  }
}
