// Figures drawn in the page. So that a saved one stands alone in any program, its styles are
// attributes, its colours are in hexadecimal, and it carries its own title.
"use strict";

const INK = "#1d2733";
const FAINT = "#aeb8c4";
const FONT = "Arial, Helvetica, sans-serif";
const LINE_HEIGHT = 15;
const CURVE_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"];
const ruler = document.createElement("canvas").getContext("2d");

// Lines break at a space, or else after a hyphen, and only within a word that is wider than a line.
function wrapped(text, width, weight = "normal") {
  // A size larger than is drawn, since another program's font may be wider.
  ruler.font = `${weight} 12.6px ${FONT}`;
  const fits = (line) => ruler.measureText(line.trimEnd()).width <= width;
  const split = (piece, [at, ...finer]) => (fits(piece) || !at ? [piece] : piece.split(at).flatMap((part) => split(part, finer)));
  const lines = [""];
  for (const piece of split(text, [/(?<= )/, /(?<=[-/,])/, /(?<=.)/u])) {
    if (fits(lines.at(-1) + piece) || !lines.at(-1)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}

const textLines = (lines, x, y, more) => lines.map((line, i) => svg("text", { x, y: y + LINE_HEIGHT * i, ...more }, line));

function canvas(width, height, label, ...content) {
  const style = { "font-family": FONT, "font-size": 12, fill: INK };
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, width, height, role: "group", "aria-label": label, ...style }, content);
}

// The drawing on white, between its title and its legend, and without the links into the report.
function standalone(drawing, legend) {
  const [width, height, title] = ["width", "height", "aria-label"].map((name) => drawing.getAttribute(name));
  const [above, below] = [wrapped(title, +width, "bold"), wrapped(legend, +width)];
  const top = 16 + LINE_HEIGHT * above.length;
  const size = { width: +width + 16, height: top + +height + 16 + LINE_HEIGHT * below.length };
  const content = drawing.cloneNode(true);
  for (const link of content.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  return canvas(size.width, size.height, title,
    svg("title", {}, title),
    svg("rect", { ...size, fill: "#ffffff" }),
    textLines(above, 8, 20, { "font-weight": "bold" }),
    svg("g", { transform: `translate(8 ${top})` }, [...content.childNodes]),
    textLines(below, 8, top + +height + 16, { fill: "#5a6776" }));
}

function printAlone(picture) {
  const sheet = h("div", { id: "sheet" }, picture);
  document.getElementById("sheet")?.remove();
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

// `records` are its data, as objects with the same keys. `legend` goes into the saved figure.
function figure(name, drawing, records, caption, legend = caption) {
  const saveSvg = () => download(`${name}.svg`, new XMLSerializer().serializeToString(standalone(drawing, legend)), "image/svg+xml");
  const columns = Object.keys(records[0]).map((key) => textColumn(key, key, { meaning: key === "probability" && study.probability?.short }));
  return h("figure", {},
    h("div", { class: "scroll" }, drawing),
    h("figcaption", {}, caption, " ",
      h("span", { class: "saves" },
        h("button", { onclick: saveSvg }, "SVG"),
        h("button", { onclick: () => printAlone(standalone(drawing, legend)) }, "Print or PDF"),
        h("button", { onclick: () => downloadTsv(name, records, columns) }, "Data"))));
}

function precisionRecall(title, points) {
  const sets = distinct(points.map((point) => point.set));
  const [left, top, width, height] = [46, 14 + LINE_HEIGHT * sets.length, 296, 240];
  const x = (recall) => left + width * recall;
  const y = (precision) => top + height * (1 - precision);
  const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1].map((at) => [
    svg("path", { d: `M${x(0)} ${y(at)}H${x(1)}M${x(at)} ${y(0)}V${y(1)}`, stroke: "#e6eaef" }),
    svg("text", { x: x(at), y: y(0) + 16, "text-anchor": "middle" }, String(at)),
    svg("text", { x: left - 6, y: y(at) + 4, "text-anchor": "end" }, String(at)),
  ]);
  const pointsOf = groupBy(points, "set");
  const lines = sets.map((set, i) => {
    const curve = pointsOf(set);
    const steps = curve.map((point) => `V${y(point.precision)}H${x(point.recall)}`).join("");
    const pen = { stroke: CURVE_COLOURS[i], "stroke-width": 2, fill: "none" };
    return [
      svg("path", { d: `M${x(0)} ${y(curve[0].precision)}${steps}M${left} ${8 + LINE_HEIGHT * i}h18`, ...pen }),
      svg("text", { x: left + 23, y: 12 + LINE_HEIGHT * i }, set),
    ];
  });
  return canvas(left + width + 8, top + height + 40, title, ticks, lines,
    svg("text", { x: x(0.5), y: y(0) + 34, "text-anchor": "middle" }, "Recall"),
    svg("text", { transform: `translate(12 ${y(0.5)}) rotate(-90)`, "text-anchor": "middle" }, "Precision"));
}
