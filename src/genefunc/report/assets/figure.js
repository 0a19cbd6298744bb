// Figures drawn in the page. Their styles are attributes, so that a saved SVG stands alone.
"use strict";

const INK = "#1d2733";
const FAINT = "#aeb8c4";
const SET_COLOURS = { held_out: "#0072b2", novel: "#d55e00", cross_validation: "#009e73", independent: "#cc79a7" };

function canvas(width, height, label, ...content) {
  const style = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 12, fill: INK };
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, width, height, "aria-label": label, ...style }, content);
}

function figure(name, drawing, records, caption) {
  const saveSvg = () =>
    download(`${name}.svg`, new XMLSerializer().serializeToString(drawing), "image/svg+xml");
  const printAlone = () => {
    const sheet = h("div", { id: "sheet" }, drawing.cloneNode(true));
    document.body.append(sheet);
    addEventListener("afterprint", () => sheet.remove(), { once: true });
    print();
  };
  return h("figure", {},
    h("div", { class: "scroll" }, drawing),
    h("figcaption", {}, caption, " ",
      h("span", { class: "saves" },
        h("button", { onclick: saveSvg }, "SVG"),
        h("button", { onclick: printAlone, title: "Choose “Save as PDF” in the dialog" }, "PDF"),
        h("button", { onclick: () => downloadTsv(name, records) }, "Data"))));
}

function precisionRecall(points) {
  const [left, top, width, height] = [48, 30, 360, 260];
  const x = (recall) => left + width * recall;
  const y = (precision) => top + height * (1 - precision);
  const ticks = [0, 0.2, 0.4, 0.6, 0.8, 1].map((at) => [
    svg("path", { d: `M${x(0)} ${y(at)}H${x(1)}M${x(at)} ${y(0)}V${y(1)}`, stroke: "#e6eaef" }),
    svg("text", { x: x(at), y: y(0) + 16, "text-anchor": "middle" }, String(at)),
    svg("text", { x: left - 6, y: y(at) + 4, "text-anchor": "end" }, String(at)),
  ]);
  const pointsOf = groupBy(points, "set");
  const lines = [...new Set(points.map((point) => point.set))].map((set, i) => {
    const curve = pointsOf(set);
    const steps = curve.map((point) => `V${y(point.precision)}H${x(point.recall)}`).join("");
    const pen = { stroke: SET_COLOURS[set], "stroke-width": 2, fill: "none" };
    return [
      svg("path", { d: `M${x(0)} ${y(curve[0].precision)}${steps}`, ...pen }),
      svg("path", { d: `M${left + 105 * i} 12h18`, ...pen }),
      svg("text", { x: left + 105 * i + 23, y: 16 }, words(set)),
    ];
  });
  return canvas(left + width + 72, top + height + 40, "Precision against recall", ticks, lines,
    svg("text", { x: x(0.5), y: y(0) + 34, "text-anchor": "middle" }, "Recall"),
    svg("text", { transform: `translate(14 ${y(0.5)}) rotate(-90)`, "text-anchor": "middle" }, "Precision"));
}
