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

/** A titled box. */
export function panel(className, title, ...children) {
  const heading = typeof title === "string" ? el("h2", {}, title) : title;
  return el("section", { class: `gn-panel ${className}` }, heading, ...children);
}

/** A canvas that fills its box at the screen's resolution. Sizes are in CSS pixels. */
export class Surface {
  /** @param {() => void} redraw called whenever the box changes size */
  constructor(redraw, className = "") {
    this.canvas = el("canvas", { role: "img", "aria-label": "Loading" });
    this.element = el("div", { class: `gn-surface ${className}` }, this.canvas);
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
    context.reset();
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
    if (this.description !== text) this.canvas.setAttribute("aria-label", text);
    this.description = text;
  }

  /** Where a pointer event is, from the top left corner. */
  locate(event) {
    const box = this.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }
}

/** A small picture whose pixels are set one by one, to be drawn enlarged. */
export class Raster {
  constructor(width, height) {
    this.width = width;
    this.height = height;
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
