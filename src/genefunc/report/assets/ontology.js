// Some terms of the ontology, drawn from the most general on the left.
"use strict";

const BOX = { width: 176, height: 50, across: 204, down: 57, letters: 27 };

// Each term's nearest ancestors among `terms`.
function nearestAbove(terms) {
  return new Map(terms.map((term) => {
    const above = terms.filter((other) => ancestors(term).has(other));
    return [term, above.filter((one) => !above.some((other) => ancestors(other).has(one)))];
  }));
}

// A leaf takes the next row, and any other term the middle of those that hang from it.
function layOut(parentsOf) {
  const places = new Map();
  const place = (term) => {
    if (!places.has(term)) {
      const parents = parentsOf.get(term).map(place).sort((a, b) => b.column - a.column);
      places.set(term, { term, parents, column: (parents[0]?.column ?? -1) + 1, hanging: [] });
      parents[0]?.hanging.push(places.get(term));
    }
    return places.get(term);
  };
  const all = [...parentsOf.keys()].map(place);
  let rows = 0;
  const setRow = (node) => {
    node.hanging.forEach(setRow);
    node.row = node.hanging.length ? (node.hanging[0].row + node.hanging.at(-1).row) / 2 : rows++;
  };
  all.filter((node) => !node.parents.length).forEach(setRow);
  return { all, rows, columns: 1 + Math.max(...all.map((node) => node.column)) };
}

function twoLines(name) {
  if (name.length <= BOX.letters) return [name];
  const space = name.lastIndexOf(" ", BOX.letters);
  const cut = space > 8 ? space : BOX.letters;
  const rest = name.slice(cut).trim();
  // Siblings' names differ at the end more often than in the middle.
  return [name.slice(0, cut), rest.length > BOX.letters ? `…${rest.slice(1 - BOX.letters)}` : rest];
}

// `look(term)` gives a box's `fill`, `stroke`, `detail` line, and perhaps `bold`, `dashed`, `href`.
function drawOntology(parentsOf, look) {
  const { all, rows, columns } = layOut(parentsOf);
  const x = (node) => 2 + node.column * BOX.across;
  const y = (node) => 2 + node.row * BOX.down;
  const edges = all.flatMap((node) => node.parents.map((parent) => {
    const [start, end] = [x(parent) + BOX.width, x(node)];
    const [from, to] = [y(parent) + BOX.height / 2, y(node) + BOX.height / 2];
    const d = `M${start} ${from}C${start + 18} ${from} ${end - 18} ${to} ${end} ${to}`;
    return svg("path", { d, fill: "none", stroke: FAINT });
  }));
  const boxes = all.map((node) => {
    const { fill, stroke, detail, bold, dashed, href } = look(node.term);
    const lines = twoLines(node.term.name);
    const first = 29 - 7 * (lines.length - (detail ? 0 : 1));
    const line = (text, i, more) => svg("text", { x: 7, y: first + 14 * i, ...more }, text);
    return svg("a", { href: href ?? address("term", node.term.id) },
      svg("g", { transform: `translate(${x(node)} ${y(node)})` },
        svg("title", {}, `${node.term.id} ${node.term.name}`),
        svg("rect", { width: BOX.width, height: BOX.height, rx: 6, fill, stroke,
          "stroke-width": bold ? 3 : 1, "stroke-dasharray": dashed && "5 3" }),
        lines.map((text, i) => line(text, i)),
        detail && line(detail, lines.length, { "font-size": 11, "font-weight": "bold" })));
  });
  const width = columns * BOX.across - BOX.across + BOX.width + 4;
  return canvas(width, rows * BOX.down, "Terms on the ontology", edges, boxes);
}

const PLAIN_BOX = { fill: "#f5f7f9", stroke: FAINT };

const ontologyRecords = (parentsOf, more) =>
  [...parentsOf].map(([term, parents]) => ({
    term: term.id,
    name: term.name,
    below: parents.map((parent) => parent.id).join("|"),
    ...more(term),
  }));
