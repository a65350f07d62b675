/** Small helpers for building elements and drawing on canvases. */

/** Make an element. Attributes named `on…` are listeners, and strings are always plain text. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

/** Change an element's text only if it differs, which spares the browser a layout. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Show a text in an element, or hide the element if there is none. */
export function showText(element, text) {
  setText(element, text || "");
  element.hidden = !text;
}

/** A titled box. */
export function panel(className, title, ...children) {
  const heading = typeof title === "string" ? el("h2", {}, title) : title;
  return el("section", { class: `gn-panel ${className}` }, heading, ...children);
}

/** A button with a label. */
export function button(label, onclick, attributes) {
  return el("button", { onclick, ...attributes }, label);
}

/** A labelled checkbox, which is the label's `control`. */
export function tickBox(label, change, attributes) {
  const input = el("input", { type: "checkbox", onchange: () => change(input.checked) });
  return el("label", { class: "gn-switch", ...attributes }, input, label);
}

/** A row of buttons, of which one is chosen: a panel's heading, when it has several pictures. */
export class Tabs {
  /** @param {(name: string) => void} choose */
  constructor(label, choose) {
    this.choose = choose;
    this.element = el("div", { class: "gn-tabs", role: "group", "aria-label": label });
  }

  /** @param {Object<string, string>} labels by name */
  show(labels, chosen) {
    if (JSON.stringify(labels) !== this.labels) {
      this.labels = JSON.stringify(labels);
      const button = ([name, label]) =>
        el("button", { name, onclick: () => this.choose(name) }, label);
      this.element.replaceChildren(...Object.entries(labels).map(button));
    }
    for (const button of this.element.children) {
      button.setAttribute("aria-pressed", button.name === chosen);
    }
  }
}

/** A canvas that fills its box at the screen's resolution. Sizes are in CSS pixels. */
export class Surface {
  /** @param {() => void} redraw called whenever the box changes size, and by `redrawSurfaces` */
  constructor(redraw, className = "") {
    this.canvas = el("canvas", { role: "img", "aria-label": "Loading" });
    this.element = el("div", { class: `gn-surface ${className}`, onredraw: redraw }, this.canvas);
    this.width = 0;
    this.height = 0;
    new ResizeObserver(([{ contentRect }]) => {
      const style = getComputedStyle(this.element);
      this.width = contentRect.width;
      this.height = contentRect.height;
      this.em = Number.parseFloat(style.fontSize);
      this.family = style.fontFamily;
      this.canvas.width = Math.round(this.width * devicePixelRatio);
      this.canvas.height = Math.round(this.height * devicePixelRatio);
      if (this.width) redraw();
    }).observe(this.element);
  }

  /** Clear the canvas and return its context, or null while it has no size. */
  begin() {
    if (!this.width || !this.height) return null;
    const context = this.canvas.getContext("2d");
    // Back to the state in which it was made. Safari before 17.2 has no `context.reset()`.
    context.restore();
    context.save();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.beginPath();
    context.scale(this.canvas.width / this.width, this.canvas.height / this.height);
    context.font = this.font(0.875);
    context.textBaseline = "middle";
    return context;
  }

  font(size, weight = 400) {
    return `${weight} ${size * this.em}px ${this.family}`;
  }

  /** Set the picture's text alternative. */
  describe(text) {
    if (this.canvas.ariaLabel !== text) this.canvas.ariaLabel = text;
  }

  /** Where a pointer event is, from the top left corner. */
  locate(event) {
    const box = this.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }
}

/** Have every surface inside an element draw itself again. */
export function redrawSurfaces(root) {
  for (const each of root.querySelectorAll(".gn-surface")) each.dispatchEvent(new Event("redraw"));
}

/** A small picture whose pixels are set one by one, to be drawn enlarged. */
export class Raster {
  constructor(width, height) {
    this.width = width;
    this.canvas = new OffscreenCanvas(width, height);
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  /** @returns {OffscreenCanvas} the picture as its pixels now are */
  flush() {
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    return this.canvas;
  }
}

/** Text cut short, with an ellipsis, to fit a width. */
export function fitText(context, text, width) {
  let shown = text.slice(0, 80);
  while (shown.length > 1 && context.measureText(shown).width > width) {
    shown = `${shown.slice(0, -2)}…`;
  }
  return shown;
}

/** Names cut to fit a width, each so that it keeps the part in which it differs from the others. */
export function fitNames(context, names, width) {
  const cut = names.map((name) => fitText(context, name, width));
  return names.map((name, at) => {
    const twins = names.filter((_, other) => cut[other] === cut[at]);
    if (twins.length < 2) return cut[at];
    let same = 0;
    while (same < name.length && twins.every((twin) => twin[same] === name[same])) same++;
    const from = Math.max(same - 8, name.slice(0, same).search(/[^\s_=-]*$/), 0);
    const rests = twins.map((twin) => `…${twin.slice(from)}`);
    const fitted = rests.map((rest) => fitText(context, rest, width));
    const own = twins.indexOf(name);
    return new Set(fitted).size === twins.length
      ? fitted[own]
      : fitText(context, `${at + 1}: …${name.slice(same)}`, width);
  });
}

/** Put a fixed card under an element; or over it, or to one side, or failing those on top of it. */
export function placeBeside(card, target, gap = 8) {
  const box = target.getBoundingClientRect();
  const [width, height] = [card.offsetWidth, card.offsetHeight];
  const [right, bottom] = [innerWidth - width - gap, innerHeight - height - gap];
  const across = Math.max(gap, Math.min(box.left, right));
  const down = Math.max(gap, Math.min(box.top, bottom));
  const places = [
    [across, box.bottom + gap],
    [across, box.top - height - gap],
    [box.right + gap, down],
    [box.left - width - gap, down],
  ];
  const fits = ([x, y]) => x >= 0 && x <= right + gap && y >= 0 && y <= bottom + gap;
  const [x, y] = places.find(fits) ?? [across, bottom];
  Object.assign(card.style, { left: `${x}px`, top: `${y}px` });
}

/** Show a modal dialog in a parent. It removes itself when it is closed. */
export function showDialog(parent, title, ...content) {
  const close = el("button", { onclick: () => box.close() }, "Close");
  const header = el("header", {}, el("h2", {}, title), close);
  const attributes = {
    class: "gn-raised gn-dialog",
    role: "dialog",
    "aria-label": title,
    closedby: "any",
  };
  const box = el("dialog", { ...attributes, onclose: () => box.remove() }, header, ...content);
  parent.append(box);
  box.showModal();
  return box;
}

/** Go to an address of Glassnet's own, as a click on a link to it would. */
export function followLink(root, href) {
  const anchor = root.appendChild(el("a", { href, "data-page": "" }));
  anchor.click();
  anchor.remove();
}
