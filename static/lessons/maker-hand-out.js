/** The maker's last step: what is left to do, and then the lesson's link and its file. */

import { addressOfPage, edit } from "../lib/address.js";
import { el, setText, showText } from "../lib/dom.js";
import { opening } from "../lib/lessons.js";
import { loadSheet } from "../lib/mount.js";
import { Part } from "../lib/view.js";
import { download } from "../shell/downloads.js";
import Handout from "../shell/handout.js";
import { removeButton } from "./maker-fields.js";
import { standing } from "./maker-goal.js";

const LINK =
  "The link holds the whole lesson, with its answer and solution, so it needs no installing. " +
  "Any edit makes a new link, and the old one keeps the old lesson.";
const MARKDOWN =
  "The file keeps its Markdown and any claims. A link has no claims, and shows the same words " +
  "as plain text: maths and tables appear as typed.";
const SITE_ADVICE = "For a class, put the site on a web host and make the link there.";
const APP_FOLDER =
  "To list it with the other lessons, put the file in a folder, and start the app with " +
  "glassnet --lessons FOLDER.";
const SITE_FOLDER =
  "To list it with the other lessons, put the file in a folder, and publish the site again with " +
  "--lessons FOLDER.";
const tableFolder = (file) =>
  `Put the file and ${file} in one folder, and start the app with glassnet --lessons FOLDER. ` +
  "Every visitor can then train on the table and see its rows. " +
  "A published site cannot include a lesson that has a table.";
const AGAIN = "To edit the lesson later, press Open and choose its file.";

const pageLink = (label) => el("a", { class: "gn-maker-button", "data-page": "" }, label);

export class HandOut extends Part {
  constructor(draft, onSite) {
    super();
    loadSheet("shell/handout.css");
    Object.assign(this, { draft, onSite, host: el("div"), toDo: el("ul"), unseen: el("ul") });
    [this.noLink, this.folder, this.unchecked] = [el("p"), el("p"), el("p", { class: "gn-hint" })];
    this.markdown = el("p", { class: "gn-hint" }, MARKDOWN);
    [this.homework, this.board] = [pageLink("Set as homework"), pageLink("Put on the live board")];
    this.board.hidden = onSite;
    this.noHomework = el("p");
    const uses = el("div", { class: "gn-row" }, this.homework, this.noHomework, this.board);
    this.linked = el("div", { class: "gn-stack" }, el("p", {}, LINK), this.host, uses);
    const save = () => download("The lesson's file", { view: "lesson-file", ...draft.held });
    this.save = el("button", { class: "gn-primary", onclick: save });
    const section = (title, ...parts) =>
      el("section", { class: "gn-stack" }, el("h3", {}, title), ...parts);
    this.left = section("Left to do", this.toDo);
    this.link = section("As a link", this.noLink, this.linked);
    this.file = section("As a file", this.folder, this.save, this.unchecked, this.markdown);
    this.kept = section("Also in this lesson", this.unseen);
    const side = el("div", { class: "gn-stack" }, this.file, this.kept);
    this.element = el(
      "div",
      { class: "gn-maker-out" },
      el("div", { class: "gn-stack" }, this.left, this.link),
      side,
    );
  }

  show(heard) {
    const [{ draft }, { toDo, unseen, name, noLink, noHomework, fileName, share }] = [this, heard];
    this.element.hidden = !toDo;
    if (!toDo) return;
    const [tone, text] = standing(heard, draft);
    const isAsked = toDo.some(({ step }) => step === "challenge");
    const items = tone === "good" || isAsked ? toDo : [...toDo, { step: "challenge", text }];
    const item = ({ step, text }) => {
      const onclick = () => edit({ step });
      const isHere = step === "out" || (share !== undefined && !toDo.length);
      return el("li", {}, isHere ? text : el("button", { class: "gn-quiet", onclick }, text));
    };
    const field = ([place, words]) => {
      const remove = removeButton(`Remove ${words}`, () => draft.set({ [place]: undefined }));
      return el("li", {}, words[0].toUpperCase() + words.slice(1), " ", remove);
    };
    if (JSON.stringify([items, unseen]) !== this.listed) {
      this.listed = JSON.stringify([items, unseen]);
      this.toDo.replaceChildren(...items.map(item));
      this.unseen.replaceChildren(...unseen.map(field));
    }
    [this.left.hidden, this.kept.hidden] = [!items.length, !unseen.length];
    [this.link.hidden, this.file.hidden] = [items.length > 0 && !noLink, toDo.length > 0];

    const [table, usual] = [draft.get("table.file"), this.onSite ? SITE_FOLDER : APP_FOLDER];
    setText(this.folder, `${table ? tableFolder(table) : usual} ${AGAIN}`);
    setText(this.save, `Download ${fileName}`);
    showText(this.unchecked, tone !== "good" && "Its challenge has not passed the check yet.");
    this.markdown.hidden = Boolean(draft.get("plain") || table);
    showText(this.noLink, noLink);
    showText(this.noHomework, noHomework);
    [this.linked.hidden, this.homework.hidden] = [!name, Boolean(noHomework)];
    this.element.dataset.linked = !noLink;
    if (!name || items.length) return;
    this.homework.href = addressOfPage("Teach", `part=set&tasks=${name}`);
    this.board.href = addressOfPage("Teach", `part=board&offer=${name}`);
    const link = { link: opening(name), page: "Lessons" };
    const advice = this.onSite ? SITE_ADVICE : undefined;
    this.handout ??= this.own(new Handout(this.host, { ...link, advice }));
    this.handout.update(link);
  }
}
