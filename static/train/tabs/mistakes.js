/** The Mistakes tab: the confusion matrix with precision and recall, or predicted against true. */

import { drawConfusion } from "../../charts/matrix.js";
import { drawDigit, tileGrid } from "../../charts/tiles.js";
import { link } from "../../lib/address.js";
import { theme } from "../../lib/colours.js";
import { el, fitText, Surface, setText } from "../../lib/dom.js";
import { count, number, percent } from "../../lib/format.js";
import { setLabel, setSentence } from "../../lib/terms.js";
import { Part } from "../../lib/view.js";
import { classNames } from "../boundary.js";
import { drawPredictions } from "../columns-view.js";
import { stepShown } from "./common.js";
import { confusionOf, errorsOf, perClass } from "./mistakes-figures.js";
import { Threshold } from "./mistakes-threshold.js";

const IMAGES_SHOWN = 12;
const MEANINGS =
  "Precision: the share of a class’s predictions that are right. " +
  "Recall: the share of its examples that are found.";

const judgedRows = ({ rows, sealed }) => rows[2] || (sealed ? 0 : rows[1]);
const dataOf = ({ subject, classes, channels }) => `${subject} ${classes} ${channels}`;
const isStill = ({ playing, target }) => !playing && target === null;

export default class Mistakes extends Part {
  /** For the readout: the `threshold` if it has been moved, and the `accuracy` on every row. */
  measured = {};

  constructor(player) {
    super();
    Object.assign(this, { player, threshold: this.own(new Threshold(player)) });
    this.stops.push(() => player.view.setThreshold?.(null));
    [this.main, this.images] = [0, 1].map(() => new Surface(() => player.invalidate()));
    [this.summary, this.imagesTitle] = [el("p", { class: "gn-summary" }), el("b")];
    this.gallery = el("div", { class: "gn-wrong" }, this.imagesTitle, this.images.element);
    this.caption = el("p", { class: "gn-caption" });
    // Many classes make it scroll, and the keyboard must be able to do that.
    const frame = el("div", { class: "gn-counted", tabindex: 0 }, this.main.element);
    const { control, element: curves } = this.threshold;
    this.body = el("div", { class: "gn-judged" }, control, frame, curves, this.gallery);
    const parts = [this.summary, this.body, this.caption];
    this.element = el("div", { class: "gn-tab gn-errors" }, ...parts);
  }

  /** What a record is of, apart from its step. */
  subjectOf({ run }) {
    return `${run} ${this.player.feed.options.off}`;
  }

  /** Fetch a sample of the rows for the step on screen and, once it stands still, all of them. */
  async supply(playback) {
    const { scene } = playback;
    const [subject, step] = [this.subjectOf(playback), stepShown(playback)];
    if (this.player.view.hasEveryPoint || scene !== this.player.staged || !judgedRows(scene))
      return;
    if (playback.target !== null) return; // the frames on the way to it are not worth measuring
    const { fetched } = this;
    const hasSample = fetched?.subject === subject && fetched.asked === step;
    const isDone =
      hasSample && (fetched.answers.length === judgedRows(scene) || !isStill(playback));
    if (this.channel.busy || isDone || this.refusal?.of === `${subject} ${step}`) return;
    const request = { view: "predictions", link: link(), step, whole: Number(hasSample) };
    const answer = await this.channel.ask(request);
    if (!answer) return;
    const { header, arrays } = answer;
    this.refusal = header.problem && { of: `${subject} ${step}`, text: header.problem };
    this.share = header.share;
    const about = { subject, data: dataOf(scene), step: header.step, asked: step };
    if (arrays.answers) this.fetched = { ...arrays, ...about };
    this.player.invalidate();
  }

  /** Why the fetched record is not of the run on screen, if it is not. */
  excuse(playback, progress) {
    const subject = this.subjectOf(playback);
    if (playback !== this.player.playback) return "Let go of the slider to measure this value.";
    if (this.refusal?.of === `${subject} ${stepShown(playback)}`) return this.refusal.text;
    return this.fetched?.subject !== subject && `Measuring…${progress}`;
  }

  /** The record to draw, if any, and what to say if it falls short of the network on screen. */
  recordFor(playback) {
    const [{ scene }, { view }, { fetched }] = [playback, this.player, this];
    if (!judgedRows(scene)) {
      return { excuse: scene.sealed ? "The test set is hidden." : "There are no test examples." };
    }
    if (view.hasEveryPoint) return { record: view.predictions(playback.frames[playback.index]) };
    const progress = this.share < 1 ? ` ${percent(this.share, 0)}` : "";
    const excuse = this.excuse(playback, progress);
    // Meanwhile the last pictures stay, faint, if they are of the same data.
    if (excuse)
      return { excuse, isEstimate: true, record: fetched?.data === dataOf(scene) && fetched };
    const isBehind = fetched.step !== stepShown(playback);
    const notes = [
      fetched.step !== fetched.asked && "A recording keeps only its last step.",
      isStill(playback) && isBehind && `Catching up…${progress}`,
      isStill(playback) &&
        fetched.answers.length < judgedRows(scene) &&
        `Measuring all…${progress}`,
    ];
    const note = notes.find(Boolean);
    return { record: fetched, note, isEstimate: Boolean(note) || !isStill(playback) };
  }

  show(playback, _, isNews) {
    if (!isNews) return; // figures are never interpolated between frames
    const { scene } = playback;
    const { record, excuse, note = "", isEstimate } = this.recordFor(playback);
    const classes = scene.classes.length;
    this.measured = {};
    this.element.classList.toggle("gn-stale", Boolean(excuse));
    this.body.hidden = this.caption.hidden = !record;
    if (!record || classes !== 2) this.player.view.setThreshold?.(null);
    if (!record) return setLabel(this.summary, excuse);

    this.threshold.control.hidden = this.threshold.element.hidden = classes !== 2;
    this.gallery.hidden = !record.images;
    this.element.dataset.classes = classes;
    this.element.style.setProperty("--classes", classes);
    const [rows, all] = [record.answers.length, judgedRows(scene)];
    const off = (playback.off ?? this.player.feed.options.off).length;
    const where = [
      `${rows < all ? "a sample of" : "all"} ${count(rows)} ${scene.judgedOn}`,
      `${record.images ? "image" : scene.plane ? "point" : "row"}${rows > 1 ? "s" : ""}`,
      isEstimate && `at step ${count(record.step)}`,
      off && `with ${off} node${off > 1 ? "s" : ""} off`,
      playback.atEnd && playback.divergedAt && "before it diverged",
    ];
    const found = classes
      ? this.showClasses(scene, record, isEstimate)
      : this.showValues(scene, record);
    setLabel(this.summary, excuse || `${found} on ${where.filter(Boolean).join(" ")}. ${note}`);
  }

  showValues(scene, { answers, outputs }) {
    const [name, , spread] = scene.target;
    const { mae, rmse } = errorsOf(answers, outputs);
    const errors = `MAE ${number(mae * spread)} and RMSE ${number(rmse * spread)}`;
    drawPredictions(this.main, scene, answers, outputs);
    this.main.describe(`Predicted against true ${name || "value"}: ${errors}.`);
    setSentence(
      this.caption,
      "A dot on the line is exactly right. The mean absolute error (MAE) and the root mean " +
        "squared error (RMSE) are in the target’s own units. RMSE counts large errors more.",
    );
    return errors;
  }

  showClasses(scene, record, isEstimate) {
    const [{ answers, outputs }, names] = [record, classNames(scene)];
    const threshold = names.length === 2 ? this.threshold.read(scene, record, names) : null;
    const predictedAt = (cut) => (threshold ? outputs.map((lead) => lead > cut) : outputs);
    const wrongIn = (guesses) => answers.filter((answer, row) => answer !== guesses[row]).length;
    const predicted = predictedAt(threshold?.cut);
    const counts = confusionOf(answers, predicted, names.length);
    const [figures, wrong] = [perClass(counts, names.length), wrongIn(predicted)];

    const said = (share) => (share >= 0 ? percent(share) : "undefined");
    const column = (title, key) => [title, ...figures.map((each) => said(each[key]))];
    const beside = [column("Precision", "precision"), column("Recall", "recall")];
    drawConfusion(this.main, names, counts, beside, threshold?.positive);
    const lines = figures.map(({ right, rows, precision, recall }, at) => {
      return `${names[at]}: ${right} of ${rows} found, precision ${said(precision)}, recall ${said(recall)}.`;
    });
    this.main.describe(`Confusion matrix. ${lines.join(" ")}`);
    if (record.images) this.drawImages(scene, record, predicted, wrong);
    if (threshold) this.threshold.draw(figures);
    const curves = threshold ? " Dot: this threshold. Dashes: guessing." : "";
    const { scrollHeight, clientHeight, scrollWidth, clientWidth } = this.main.element.parentNode;
    const isCut = scrollHeight > clientHeight + 2 || scrollWidth > clientWidth + 2;
    const more = isCut ? "Scroll the matrix to see the rest. " : "";
    setSentence(this.caption, more + MEANINGS + curves);

    this.player.view.setThreshold?.(threshold);
    this.measured = { threshold: threshold?.cut ? threshold : null };
    if (!isEstimate) {
      const accuracy = (mistakes) => 1 - mistakes / answers.length;
      this.measured.accuracy = accuracy(wrongIn(predictedAt(0)));
      this.measured.atThreshold = accuracy(wrong);
    }
    return `Confusion matrix: ${count(wrong)} mistake${wrong === 1 ? "" : "s"}`;
  }

  drawImages(scene, { answers, worst, images }, predicted, wrong) {
    const isWrong = (at) => answers[worst[at]] !== predicted[worst[at]];
    const shown = [...worst.keys()].filter(isWrong).slice(0, IMAGES_SHOWN);
    const names = (at) => [answers, predicted].map((all) => scene.classes[all[worst[at]]]);
    const which = shown.length < wrong ? `${shown.length} of the mistakes` : "The mistakes";
    setText(this.imagesTitle, wrong ? `${which}: true → predicted` : "No image is misclassified");
    const pairs = shown.map((at) => names(at).join(" predicted as "));
    this.images.describe(`Misclassified images: ${pairs.join("; ") || "none"}.`);
    const context = this.images.begin();
    if (!context) return;
    const { width, height, em } = this.images;
    const isShort = scene.classes.every((name) => name.length === 1);
    const [caption, gap] = [(isShort ? 1.2 : 2) * em, (isShort ? 0.5 : 1.2) * em];
    const places = tileGrid(IMAGES_SHOWN, width - gap, height, caption, gap, [3, 4, 6]);
    Object.assign(context, { textAlign: "center", fillStyle: theme.text });
    shown.forEach((at, place) => {
      const [{ y, size }, x] = [places[place], places[place].x + gap / 2];
      const [truth, guess] = names(at);
      drawDigit(context, x, y, size, images, at, scene);
      (isShort ? [`${truth} → ${guess}`] : [truth, `→ ${guess}`]).forEach((text, line) => {
        const fitted = fitText(context, text, size + gap - 2);
        context.fillText(fitted, x + size / 2, y + size + (0.65 + 0.95 * line) * em);
      });
    });
  }
}
