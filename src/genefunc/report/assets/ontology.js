// Some terms of the ontology as an outline: a term to a row, indented under its deepest parent.
// An arrow on the right comes from each further parent. All lines keep to the two margins, so none
// runs behind a box, and the figure stays narrow enough for a phone.
"use strict";

const OUTLINE = { indent: 14, lane: 7, gap: 6, leastBox: 150, width: 356 };
const PLAIN_BOX = { fill: "#f5f7f9", stroke: FAINT };

// Each term's nearest ancestors among `terms`.
function nearestAbove(terms) {
  return new Map(terms.map((term) => {
    const above = terms.filter((other) => ancestors(term).has(other));
    return [term, above.filter((one) => !above.some((other) => ancestors(other).has(one)))];
  }));
}

// The rows in order, each with its `parent`, its `depth`, and the `others` that also lie above it.
function layOut(parentsOf) {
  const rows = new Map();
  const rowOf = (term) => {
    if (!rows.has(term)) {
      const [parent, ...others] = parentsOf.get(term).map(rowOf).sort((a, b) => b.depth - a.depth);
      rows.set(term, { term, parent, others, depth: (parent?.depth ?? -1) + 1 });
    }
    return rows.get(term);
  };
  const all = [...parentsOf.keys()].map(rowOf);
  const below = (parent) => all.filter((row) => row.parent === parent).flatMap((row) => [row, ...below(row)]);
  return below(undefined);
}

// The arrows from one `source` share a `lane`, the innermost that is free beside all their rows.
function arrowLanes(rows) {
  const bundles = distinct(rows.flatMap((row) => row.others)).map((source) => {
    const targets = rows.filter((row) => row.others.includes(source));
    const places = [source, ...targets].map((row) => rows.indexOf(row));
    return { source, targets, first: Math.min(...places), last: Math.max(...places) };
  });
  for (const bundle of bundles.sort((a, b) => a.last - a.first - (b.last - b.first))) {
    const taken = bundles.filter((other) => other.first <= bundle.last && bundle.first <= other.last).map((other) => other.lane);
    bundle.lane = bundles.findIndex((_, lane) => !taken.includes(lane));
  }
  return bundles;
}

// `look(term)` gives a box's `fill` and `stroke`, and perhaps a `detail` line, `bold`, `dashed`, `href`.
function drawOntology(title, parentsOf, look, widest = OUTLINE.width) {
  const rows = layOut(parentsOf);
  const bundles = arrowLanes(rows);
  const left = (row) => 2 + OUTLINE.indent * row.depth;
  const reach = ({ lane }) => 13 + OUTLINE.lane * lane;
  const margin = 2 + Math.max(0, ...bundles.map(reach));
  const right = Math.max(Math.min(widest, document.body.clientWidth - 30) - margin, ...rows.map((row) => left(row) + OUTLINE.leastBox));
  let bottom = 2;
  const boxes = rows.map((row) => {
    const { fill, stroke, detail = "", bold, dashed, href } = look(row.term);
    const [x, width] = [left(row), right - left(row)];
    const [lines, details] = [wrapped(words(row.term.name), width - 12), detail ? wrapped(detail, width - 12) : []];
    Object.assign(row, { top: bottom, height: 8 + LINE_HEIGHT * (lines.length + details.length) });
    bottom += row.height + OUTLINE.gap;
    return svg("a", { href: href ?? address("term", row.term.id) },
      svg("rect", { x, y: row.top, width, height: row.height, rx: 4, fill, stroke,
        "stroke-width": bold ? 2.5 : 1, "stroke-dasharray": dashed && "5 3" }),
      textLines(lines, x + 7, row.top + 16),
      textLines(details, x + 7, row.top + 16 + LINE_HEIGHT * lines.length, { "font-size": 11, "font-weight": "bold" }));
  });
  const line = (d) => svg("path", { d, fill: "none", stroke: "#7d8996" });
  const branches = rows.filter((row) => row.parent).map(({ parent, top }) =>
    line(`M${left(parent) + 6} ${parent.top + parent.height}V${top + 12}h${OUTLINE.indent - 6}`));
  const arrows = bundles.flatMap((bundle) => bundle.targets.map(({ top }) => {
    const [start, end] = [bundle.source.top + 17, top + 8];
    const bend = 4 * Math.sign(end - start);
    return line(`M${right} ${start}h${reach(bundle) - 4}q4 0 4 ${bend}V${end - bend}q0 ${bend} -4 ${bend}H${right + 1}m5 -3l-5 3l5 3`);
  }));
  return canvas(right + margin, bottom, title, branches, arrows, boxes);
}

const ontologyRecords = (parentsOf, more) =>
  [...parentsOf].map(([term, parents]) => ({
    term: term.id,
    name: term.name,
    below: parents.map((parent) => parent.id).join("|"),
    ...more(term),
  }));
