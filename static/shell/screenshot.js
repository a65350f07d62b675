/**
 * Paints elements onto a canvas as they are laid out: their boxes, their text and their canvases.
 * Browsers have no call for this, and Safari does not reliably draw HTML inside an SVG image.
 */

const COLOUR_STOP = /(\w+\([^()]*\))((?: [\d.]+%)*)/g;
const GRADIENT = /linear-gradient\(((?:[^()]|\([^()]*\))*)\)/g;
const DIRECTIONS = { "to top": 0, "to right": 90, "to left": 270 };

/** A CSS linear gradient, from its computed arguments, as a canvas's. */
function gradientOf(context, { left, top, width, height }, text) {
  const direction = text.split(",")[0];
  const degrees = DIRECTIONS[direction] ?? Number(/^(.*)deg$/.exec(direction)?.[1] ?? 180);
  const [across, down] = [
    Math.sin((degrees * Math.PI) / 180),
    -Math.cos((degrees * Math.PI) / 180),
  ];
  const half = (Math.abs(width * across) + Math.abs(height * down)) / 2;
  const end = (by) => [left + width / 2 + by * across, top + height / 2 + by * down];
  const gradient = context.createLinearGradient(...end(-half), ...end(half));
  const stops = [...text.matchAll(COLOUR_STOP)];
  stops.forEach(([, colour, places], at) => {
    const percents = places.match(/[\d.]+/g) ?? [(100 * at) / (stops.length - 1)];
    for (const percent of percents) gradient.addColorStop(percent / 100, colour);
  });
  return gradient;
}

/** The background, and a border that goes all round or, as in a legend, only along the top. */
function paintBox(context, box, style) {
  const { left, top, width, height } = box;
  const corner = style.borderTopLeftRadius;
  const radius = Number.parseFloat(corner) * (corner.endsWith("%") ? width / 100 : 1);
  const outline = (inset) => {
    context.beginPath();
    context.roundRect(left + inset, top + inset, width - 2 * inset, height - 2 * inset, radius);
  };
  const gradients = [...style.backgroundImage.matchAll(GRADIENT)].reverse();
  const fills = gradients.map(([, text]) => gradientOf(context, box, text));
  outline(0);
  for (context.fillStyle of [style.backgroundColor, ...fills]) context.fill();

  const thickness = Number.parseFloat(style.borderTopWidth);
  if (!thickness) return;
  Object.assign(context, { lineWidth: thickness, strokeStyle: style.borderTopColor });
  context.setLineDash(style.borderTopStyle === "solid" ? [] : [2 * thickness, thickness]);
  if (Number.parseFloat(style.borderLeftWidth)) outline(thickness / 2);
  else {
    context.beginPath();
    for (const x of [left, left + width]) context.lineTo(x, top + thickness / 2);
  }
  context.stroke();
}

/** Each word goes where the browser put it. One that is broken over two lines goes by letters. */
function paintText(context, node, style) {
  context.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  const { fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = context.measureText("x");
  const range = document.createRange();
  const paintEach = (pattern, text, offset) => {
    for (const { 0: piece, index } of text.matchAll(pattern)) {
      range.setStart(node, offset + index);
      range.setEnd(node, offset + index + piece.length);
      const boxes = [...range.getClientRects()].filter(({ width }) => width);
      if (boxes.length > 1 && [...piece].length > 1) paintEach(/./gu, piece, offset + index);
      else if (boxes.length) {
        const [{ left, top, width, height }] = boxes;
        context.fillText(piece, left, top + (height + above - below) / 2, width + 1);
      }
    }
  };
  paintEach(/\S+/g, node.data, 0);
}

/**
 * Paint an element and all that is in it, in the window's coordinates.
 * @param {string} leftOut selects the elements to leave out
 * @param {string} unboxed selects those to paint without a background or a border
 */
export function paintElement(context, element, leftOut, unboxed) {
  const style = getComputedStyle(element);
  if (style.display === "none" || element.matches(leftOut)) return;
  const [box, isVisible] = [element.getBoundingClientRect(), style.visibility === "visible"];
  context.save();
  context.globalAlpha *= style.opacity;
  if (isVisible && !element.matches(unboxed)) paintBox(context, box, style);
  const frame = getComputedStyle(element, "::before");
  if (frame.content === '""' && frame.visibility === "visible") paintBox(context, box, frame);
  if (isVisible && element instanceof HTMLCanvasElement && element.width && element.height) {
    context.drawImage(element, box.left, box.top, box.width, box.height);
  }
  for (const node of element.childNodes) {
    if (node instanceof Element) paintElement(context, node, leftOut, unboxed);
    else if (isVisible && node instanceof Text) paintText(context, node, style);
  }
  context.restore();
}
