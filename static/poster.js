// Draws a battle's summary as a PNG. The words come from recovery/battles/poster.py. The fonts,
// icons and portraits are the page's own, so a name in any script looks as it does there.
//
// A block is { height, paint(top) }: everything is measured before the canvas is given its height.

const WIDTH = 1080;
const MARGIN = 56;
const GAP = 16;
const PADDING = 24;
const DRAWING = 192;
const TALLEST = 12000; // A phone refuses a larger canvas, so a longer picture is scaled down.
// The picture is dark for every reader, whatever their phone's scheme.
const INK = "#f5f6f8";
const SOFT = "#b9bec9";
const TONES = { death: INK, capture: "#cdb0f5", loss: SOFT, injury: "#ff9a9e", advance: "#93c1ff", gain: "#6fdc9f" };

const canvas = document.createElement("canvas");
const pen = canvas.getContext("2d");
const styleOf = (element, name) => getComputedStyle(element).getPropertyValue(name).trim();
const display = (size) => ({ size, font: `700 ${size}px ${styleOf(document.body, "--display")}` });
const plain = (size, weight = 400) => ({ size, font: `${weight} ${size}px ${styleOf(document.body, "--font")}` });
const fits = (words, width) => pen.measureText(words.trimEnd()).width <= width;

const segments = (granularity) => (words) =>
  Intl.Segmenter ? Array.from(new Intl.Segmenter(undefined, { granularity }).segment(words), ({ segment }) => segment) : [...words];
// A line breaks at a space if it can, or else between words that have none, or else between letters.
const BREAKS = [(words) => words.match(/\S+\s*/g) ?? [], segments("word"), segments("grapheme")];

function pieces(words, width, [split, ...finer] = BREAKS) {
  return split(words).flatMap((piece) => (fits(piece, width) || !finer.length ? piece : pieces(piece, width, finer)));
}

function wrap(words, width) {
  const lines = [];
  for (const piece of pieces(words, width)) {
    if (lines.length && fits(lines.at(-1) + piece, width)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}

const space = (height) => ({ height, paint() {} });

function stack(...blocks) {
  return {
    height: blocks.reduce((sum, { height }) => sum + height, 0),
    paint: (top) => blocks.reduce((y, block) => (block.paint(y), y + block.height), top),
  };
}

function text(words = "", { font, size }, colour, left, width) {
  pen.font = font;
  const [lines, leading] = [wrap(words, width), Math.round(size * 1.22)];
  return {
    height: lines.length * leading,
    paint(top) {
      Object.assign(pen, { font, fillStyle: colour, textAlign: "left", textBaseline: "middle" });
      lines.forEach((line, index) => pen.fillText(line, left, top + (index + 0.5) * leading));
    },
  };
}

// Resolves to nothing if the image cannot be had: the picture is still worth making.
function load(src) {
  const image = Object.assign(new Image(), { src });
  return image.decode().then(() => image, () => null);
}

// What an element draws through its CSS masks, as icons and stand-in portraits do, in one colour.
async function drawingOf(style, colour = style.backgroundColor) {
  const masks = [...(style.maskImage || style.webkitMaskImage || "").matchAll(/url\("(.*?)"\)/g)];
  const images = await Promise.all(masks.map(([, address]) => load(address)));
  const drawing = Object.assign(document.createElement("canvas"), { width: DRAWING, height: DRAWING });
  const brush = drawing.getContext("2d");
  for (const image of images.filter(Boolean)) brush.drawImage(image, 0, 0, DRAWING, DRAWING);
  Object.assign(brush, { globalCompositeOperation: "source-in", fillStyle: colour }).fillRect(0, 0, DRAWING, DRAWING);
  return drawing;
}

function iconNamed(name, colour) {
  const probe = document.body.appendChild(Object.assign(document.createElement("i"), { className: `icon icon-${name}` }));
  const drawing = drawingOf(getComputedStyle(probe), colour);
  probe.replaceWith();
  return drawing;
}

async function portraitOf(id) {
  const shown = document.querySelector(`#summary [data-of="${id}"] .portrait`);
  const layers = shown.src ? [load(shown.src)] : ["::before", "::after"].map((part) => drawingOf(getComputedStyle(shown, part)));
  return { hue: styleOf(shown, "--hue"), layers: (await Promise.all(layers)).filter(Boolean) };
}

function rounded(left, top, width, height, radius) {
  pen.beginPath();
  if (pen.roundRect) pen.roundRect(left, top, width, height, radius);
  else pen.rect(left, top, width, height);
}

function paintPortrait({ hue, layers }, tone, left, top, size) {
  pen.save();
  rounded(left, top, size, size, tone === "side" ? size / 5 : size / 2);
  pen.clip();
  pen.fillStyle = hue;
  pen.fill();
  if (tone !== "side") Object.assign(pen, { fillStyle: `${INK}40` }).fill();
  for (const layer of layers) {
    const side = Math.min(layer.width, layer.height);
    pen.drawImage(layer, (layer.width - side) / 2, (layer.height - side) * 0.3, side, side, left, top, size, size);
  }
  if (tone === "death") Object.assign(pen, { globalCompositeOperation: "saturation", fillStyle: "#000" }).fill();
  pen.restore();
}

function card(row, { tone, seal }, left, width) {
  const [dead, wide, colour] = [tone === "death", width > WIDTH / 2, TONES[tone] ?? INK];
  const [face, padding] = dead && wide ? [148, 40] : [wide ? 96 : 76, PADDING];
  const [start, room] = [left + face + 2 * padding, width - face - 3 * padding];
  const words = stack(
    text(row.over, plain(24, 600), SOFT, start, room),
    text(row.headline, display((wide ? 44 : 34) * (dead ? 1.5 : 1)), colour, start, room),
    text(row.details, plain(wide ? 27 : 24), SOFT, start, room),
    text(row.takings, display(40), row.gained ? TONES.gain : TONES.injury, start, room),
  );
  return {
    height: Math.max(face, words.height) + 2 * padding,
    paint(top, height) {
      pen.save();
      rounded(left, top, width, height, 22);
      Object.assign(pen, { fillStyle: dead ? "#000" : colour, globalAlpha: dead ? 1 : 0.11 }).fill();
      pen.globalAlpha = 0.13;
      if (wide && tone !== "side") pen.drawImage(seal, left + width - face - padding, top + (height - face) / 2, face, face);
      rounded(left + 10, top + 10, width - 20, height - 20, 14);
      if (dead) Object.assign(pen, { strokeStyle: INK, lineWidth: 2, globalAlpha: 0.5 }).stroke();
      pen.restore();
      paintPortrait(row.face, tone, left + padding, top + (height - face) / 2, face);
      words.paint(top + (height - words.height) / 2);
    },
  };
}

async function section({ title, tone, icon, rows }, bright) {
  const colour = TONES[tone] ?? bright;
  const [seal, ...faces] = await Promise.all([iconNamed(icon, colour), ...rows.map((row) => portraitOf(row.portrait))]);
  const columns = rows.length > ({ side: 1, advance: 1 }[tone] ?? 3) ? 2 : 1;
  const width = (WIDTH - 2 * MARGIN - (columns - 1) * GAP) / columns;
  const cards = rows.map((row, index) =>
    card({ ...row, face: faces[index] }, { tone, seal }, MARGIN + (index % columns) * (width + GAP), width),
  );
  const lines = [];
  while (cards.length) {
    const beside = cards.splice(0, columns);
    const height = Math.max(...beside.map((block) => block.height));
    lines.push({ height: height + GAP, paint: (top) => beside.forEach((block) => block.paint(top, height)) });
  }
  const mark = { height: 0, paint: (top) => pen.drawImage(seal, MARGIN, top + 2, 36, 36) };
  return stack(space(26), mark, text(title, display(34), colour, MARGIN + 48, WIDTH / 2), space(12), ...lines);
}

export async function draw(poster) {
  const across = (words, font, colour) => text(words, font, colour, MARGIN, WIDTH - 2 * MARGIN);
  const whole = stack(
    space(72),
    across(poster.about, plain(28, 600), SOFT),
    across(poster.title, display(poster.title.length > 44 ? 52 : 92), INK),
    across(poster.result, display(52), poster.bright),
    space(8),
    ...(await Promise.all(poster.sections.map((part) => section(part, poster.bright)))),
    space(24),
    across(poster.footer, plain(24, 600), SOFT),
    space(44),
  );
  const scale = Math.min(1, TALLEST / whole.height);
  Object.assign(canvas, { width: WIDTH * scale, height: whole.height * scale });
  pen.scale(scale, scale);
  Object.assign(pen, { fillStyle: poster.dark }).fillRect(0, 0, WIDTH, whole.height);
  const glow = pen.createRadialGradient(WIDTH, 0, 0, WIDTH, 0, 800);
  glow.addColorStop(0, `${poster.bright}38`);
  glow.addColorStop(1, `${poster.bright}00`);
  Object.assign(pen, { fillStyle: glow }).fillRect(0, 0, WIDTH, 800);
  Object.assign(pen, { fillStyle: poster.bright }).fillRect(0, 0, WIDTH, 14);
  whole.paint(0);
  return new Promise((resolve, reject) => canvas.toBlob((png) => (png ? resolve(png) : reject())));
}
