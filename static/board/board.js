/** The live board: how to join, how the class is doing, its guesses and every student's network. */

import { edit, onAddress, parameters } from "../lib/address.js";
import { button, el, setText, showDialog, showText, Tabs } from "../lib/dom.js";
import { carriedIn, isCarried, opening } from "../lib/lessons.js";
import { loadSheet } from "../lib/mount.js";
import { Channel } from "../lib/transport.js";
import { View } from "../lib/view.js";
import Handout from "../shell/handout.js";
import { Leader, takeSecret } from "./leader.js";
import { Votes } from "./votes.js";
import { Wall } from "./wall.js";

const COUNTS = { joined: "joined", guessed: "guessed", met: "met the challenge" };
const TABS = { guesses: "Guesses", wall: "Wall" };
const ABOUT =
  "Project a QR code, and students join with no sign-in. You see how many have made a guess, " +
  "how many have met the lesson's challenge, and every student's network as it learns. " +
  "No records are kept.";
const NO_LESSON = "This link carries no lesson. Paste one that “Make a lesson” gave.";
const CLOSING = "Close the room for everyone? The board forgets its guesses and pictures.";

const isWall = () => parameters().get("show") === "wall";

export default class Board extends View {
  constructor(root) {
    super(root);
    loadSheet("shell/handout.css");
    const asks = () => ({ wall: isWall(), ...this.wall.held });
    this.leader = this.own(new Leader(asks, (answer) => this.hear(answer)));
    this.wall = new Wall();
    this.votes = this.own(new Votes((revealed) => this.leader.decide({ revealed })));
    this.note = el("p", { class: "gn-notes", role: "alert", hidden: "" });
    this.linkNote = this.note.cloneNode();
    [this.start, this.live] = [this.makeStart(), this.makeLive()];
    root.classList.add("gn-board");
    root.append(this.note, this.linkNote, this.start, this.live);

    this.listLessons();
    const begin = () => {
      const secret = takeSecret();
      if (secret === null) this.leader.report();
      else this.leader.open(null, secret);
    };
    // If another tab opens a room, join it: opening a second would strand its students.
    const join = () => !this.start.hidden && this.leader.room && this.leader.report();
    const follow = () => {
      this.showTab();
      if (this.leader.room) this.leader.report();
    };
    this.listen(window, "hashchange", begin);
    this.listen(window, "storage", join);
    begin();
    this.stops.push(onAddress(follow));
  }

  makeStart() {
    this.first = el("select");
    const names = el("input", { type: "checkbox" });
    const open = () => this.leader.open({ lesson: this.first.value, names: names.checked });
    this.opener = button("Open a room", open, { class: "gn-primary", disabled: "" });
    return el(
      "div",
      { class: "gn-board-start", hidden: "" },
      el("p", {}, ABOUT),
      el("label", {}, "Begin with ", this.first),
      button("Use a lesson from a link", () => this.askForLink()),
      el("label", {}, names, " Ask for names"),
      this.opener,
    );
  }

  makeLive() {
    const { leader } = this;
    const close = () => confirm(CLOSING) && leader.decide({ closed: true });
    const askNames = () => leader.decide({ names: this.names.checked });
    const move = () => leader.decide({ lesson: this.lesson.value });
    const onchange = () => this.offerMove();
    this.lesson = el("select", { "aria-label": "Move the room to a lesson", onchange });
    this.mover = button("Move the class", move, { disabled: "" });
    this.names = el("input", { type: "checkbox", onchange: askNames });
    this.copier = button("Copy teacher's link", () => this.copyLink(), {
      title: "This link controls the room from another device. Do not share it with students.",
      onblur: () => setText(this.copier, "Copy teacher's link"),
    });
    this.tabs = new Tabs("What the board shows", (show) => edit({ show, student: null }));
    this.counts = Object.fromEntries(Object.keys(COUNTS).map((name) => [name, el("b", {}, "–")]));
    const count = ([name, label]) =>
      el("span", { "data-count": name }, this.counts[name], ` ${label}`);
    this.joining = el("div");
    const linker = button("From a link", () => this.askForLink(), {
      title: "Use a lesson from a link",
    });
    const tools = [el("label", {}, this.names, " Ask for names"), this.copier];
    return el(
      "div",
      { class: "gn-board-live", hidden: "" },
      el("header", {}, this.tabs.element, el("p", {}, ...Object.entries(COUNTS).map(count))),
      el("div", { class: "gn-board-main" }, this.joining, this.votes.element, this.wall.element),
      el("footer", {}, this.lesson, this.mover, linker, ...tools, button("Close the room", close)),
    );
  }

  /** A button moves the class, not the menu, because an arrow key changes the menu's value. */
  offerMove() {
    this.mover.disabled = !this.lesson.value || this.lesson.value === this.plan?.lesson;
    this.mover.classList.toggle("gn-primary", !this.mover.disabled);
  }

  async listLessons() {
    const answer = await this.channel.ask({ view: "lessons" });
    const { lessons = [], problem } = answer?.header ?? {};
    if (problem) showText(this.note, problem);
    const option = ({ name, title }, at) => el("option", { value: name }, `${at + 1}. ${title}`);
    for (const select of [this.first, this.lesson]) select.prepend(...lessons.map(option));
    this.first.selectedIndex = 0;
    this.lesson.value = this.plan?.lesson ?? "";
    this.opener.disabled = !lessons.length;
    const offered = parameters().get("offer");
    if (offered) showText(this.linkNote, await this.offer(offered));
  }

  /** Add a lesson that a link carries to both menus. Resolves to any problem with it. */
  async list(name) {
    const { header } = await new Channel().ask({ view: "lesson", link: opening(name) });
    for (const select of header.problem ? [] : [this.first, this.lesson]) {
      const isListed = [...select.options].some(({ value }) => value === name);
      if (!isListed) select.append(new Option(`${header.title} (from a link)`, name));
    }
    return header.problem;
  }

  /** The same, and choose it, ready for the button that opens the room or moves the class. */
  async offer(name) {
    const problem = await this.list(name);
    if (!problem) this.offered = this.first.value = this.lesson.value = name;
    this.offerMove();
    return problem;
  }

  askForLink() {
    const [input, note] = [el("input", { required: "" }), el("p", { role: "alert" })];
    const onsubmit = async (event) => {
      event.preventDefault();
      const name = carriedIn(input.value);
      const problem = name ? await this.offer(name) : NO_LESSON;
      if (problem) setText(note, problem);
      else box.close();
    };
    const label = el("label", {}, "The lesson's link", input);
    const use = el("button", { class: "gn-primary" }, "Use this lesson");
    const form = el("form", { class: "gn-board-link", onsubmit }, label, use, note);
    const box = showDialog(this.root, "A lesson from a link", form);
    input.focus();
  }

  /** Choose the room's lesson in the menu, unless the teacher has just brought another. */
  async showLesson({ lesson }, isFirst) {
    const choose = () => {
      this.lesson.value = (isFirst && this.offered) || this.plan.lesson;
      this.offerMove();
    };
    choose();
    if (isCarried(lesson) && !(await this.list(lesson))) choose();
  }

  /** The link is never shown, as the screen may be projected. Plain http has no `navigator.clipboard`. */
  copyLink() {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", this.leader.link);
      event.preventDefault();
    };
    addEventListener("copy", fill);
    setText(this.copier, document.execCommand("copy") ? "Copied" : "This browser cannot copy");
    removeEventListener("copy", fill);
  }

  hear(answer) {
    const [{ room, refusal }, { problem, plan, votes, seats }] = [this.leader, answer.header];
    showText(this.note, problem ?? (plan?.closed ? "The room has closed." : refusal));
    [this.start.hidden, this.live.hidden] = [Boolean(room), !room];
    this.showTab();
    if (!room) return;
    const link = { link: `room=${room.code}`, page: "Lessons" };
    this.handout ??= this.own(new Handout(this.joining, link));
    this.handout.snippet.element.hidden = true;
    this.handout.update(link);
    if (!plan) return;
    const before = this.plan;
    this.plan = plan;
    if (plan.lesson !== before?.lesson) this.showLesson(plan, !before);
    this.offerMove();
    // The first student's run would show the new answer to all who have yet to guess.
    if (before && plan.moved !== before.moved)
      edit({ show: null, student: null }, { replace: true });
    this.names.checked = plan.names;
    for (const name in COUNTS) setText(this.counts[name], String(answer.header[name]));
    this.votes.show(plan.lesson, votes);
    if (seats) this.wall.hear(answer);
  }

  showTab() {
    this.tabs.show(TABS, isWall() ? "wall" : "guesses");
    this.joining.hidden = this.votes.element.hidden = isWall();
    this.wall.element.hidden = !isWall() || !this.leader.room;
    this.wall.enlarge();
  }
}
