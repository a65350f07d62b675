/**
 * Shrinks a picture to 28×28 pixels: all the red, then the green, then the blue.
 * nn_core/albums/reading.py follows the same rule, so change both together.
 */

import { AREA, SIDE } from "./album.js";

const WORKING_SIDE = 280;
const GREY = [299, 587, 114]; // thousandths
const RGB = [0, 1, 2];

/** A box of an image, a canvas or a video, as ImageData of some size. */
function pixelsOf(source, box, width, height) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.imageSmoothingQuality = "high";
  context.drawImage(source, ...box, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** Put transparency on white, or on black if the rest is nearly white. */
function makeOpaque({ data }) {
  let [light, weight] = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    light += data[at + 3] * (GREY[0] * data[at] + GREY[1] * data[at + 1] + GREY[2] * data[at + 2]);
    weight += data[at + 3];
  }
  const paper = light / 1000 > 230 * weight ? 0 : 255;
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] === 255) continue;
    for (const each of RGB)
      data[at + each] = paper + ((data[at + each] - paper) * data[at + 3]) / 255;
  }
}

/** For each of `count` new pixels, the range of old ones that it averages, as Pillow's BOX has it. */
function spans(start, length, count) {
  const edge = (at) => start + Math.floor((at * length) / count + 0.5);
  const nearest = (at) => start + Math.floor(((at + 0.5) * length) / count);
  const span = (_, at) =>
    length < count ? [nearest(at), nearest(at) + 1] : [edge(at), edge(at + 1)];
  return Array.from({ length: count }, span);
}

/** Area-average a box of an image. Where the box leaves the image, it holds `paper`. */
function averaged(image, [left, top, across, down], width, height, paper) {
  const [result, columns] = [new ImageData(width, height), spans(left, across, width)];
  const { data, width: stride, height: rows } = image;
  spans(top, down, height).forEach(([y0, y1], row) => {
    columns.forEach(([x0, x1], column) => {
      for (const each of RGB) {
        let sum = 0;
        for (let y = y0; y < y1; y++) {
          for (let x = x0; x < x1; x++) {
            const isInside = x >= 0 && x < stride && y >= 0 && y < rows;
            sum += isInside ? data[4 * (y * stride + x) + each] : paper[each];
          }
        }
        result.data[4 * (row * width + column) + each] = sum / ((y1 - y0) * (x1 - x0));
      }
    });
  });
  return result;
}

/** A square of some side, centred on a box. */
function around([left, top, right, bottom], side) {
  return [Math.ceil((left + right - side) / 2), Math.ceil((top + bottom - side) / 2), side, side];
}

/** A drawing, which has a plain border, is trimmed to its ink. A photo keeps its middle. */
function square(image) {
  const { data, width, height } = image;
  const all = Array.from({ length: width * height }, (_, at) => at);
  const border = all.filter((at) => at < width || at >= all.length - width || (at + 1) % width < 2);
  const paper = RGB.map(
    (each) => Uint8Array.from(border, (at) => data[4 * at + each]).sort()[border.length >> 1],
  );
  const differs = (at, most) =>
    RGB.some((each) => Math.abs(data[4 * at + each] - paper[each]) > most);
  const isPlain = border.filter((at) => !differs(at, 3)).length >= 0.9 * border.length;
  const ink = isPlain ? all.filter((at) => differs(at, 24)) : [];
  let box = around([0, 0, width, height], Math.min(width, height));
  if (ink.length) {
    const columns = [...new Set(ink.map((at) => at % width))];
    const [left, right] = [Math.min(...columns), Math.max(...columns) + 1];
    const [top, bottom] = [Math.floor(ink[0] / width), Math.floor(ink.at(-1) / width) + 1];
    box = around([left, top, right, bottom], Math.ceil(1.2 * Math.max(right - left, bottom - top)));
  }
  return averaged(image, box, SIDE, SIDE, paper);
}

function planar({ data }) {
  return Uint8Array.from(
    { length: 3 * AREA },
    (_, at) => data[4 * (at % AREA) + Math.floor(at / AREA)],
  );
}

/** Shrink a bitmap or a canvas. One that is 28×28 already is left alone. */
export function shrunk(source) {
  const { width, height } = source;
  const fitted = (side) =>
    [width, height].map(
      (each) => Math.round(each * Math.min(1, side / Math.max(width, height))) || 1,
    );
  // The browser takes a large photo most of the way, as it is far quicker.
  let image = pixelsOf(source, [0, 0, width, height], ...fitted(4 * WORKING_SIDE));
  makeOpaque(image);
  if (width === SIDE && height === SIDE) return planar(image);
  if (Math.max(width, height) > WORKING_SIDE) {
    image = averaged(image, [0, 0, image.width, image.height], ...fitted(WORKING_SIDE));
  }
  return planar(square(image));
}

/** The middle square of a video's present frame. */
export function shrunkFrame(video) {
  const { videoWidth: width, videoHeight: height } = video;
  const middle = around([0, 0, width, height], Math.min(width, height));
  const image = pixelsOf(video, middle, WORKING_SIDE, WORKING_SIDE);
  return planar(averaged(image, [0, 0, WORKING_SIDE, WORKING_SIDE], SIDE, SIDE));
}

/** Shrink a file, which has a `size` and an `open()`. An error's message says why it cannot be. */
export async function shrunkFile({ size, open }, { fileBytes, mostPixels }) {
  if (size > fileBytes) throw new Error(`the file is larger than ${fileBytes / 1e6} MB`);
  const [blob, image] = [await open(), new Image()];
  const unreadable = () =>
    Promise.reject(new Error("the file is damaged, or this browser cannot read its format"));
  // An image knows its size before its pixels are decoded.
  const loading = new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  image.src = URL.createObjectURL(blob);
  await loading.catch(unreadable).finally(() => URL.revokeObjectURL(image.src));
  if (image.naturalWidth * image.naturalHeight > mostPixels) {
    throw new Error(`the picture has more than ${mostPixels / 1e6} million pixels`);
  }
  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none" }).catch(unreadable);
  const pixels = shrunk(bitmap);
  bitmap.close();
  return pixels;
}

/** Shrunk pixels in grey, as `as_rows` in nn_core/datasets/small_pictures.py makes them. */
export function inGrey(pixels) {
  const grey = (at) => RGB.reduce((sum, each) => sum + GREY[each] * pixels[each * AREA + at], 500);
  return Uint8Array.from({ length: AREA }, (_, at) => grey(at) / 1000);
}
