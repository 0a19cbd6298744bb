// Rules from time courses, in words and drawn over the profiles that match them.
"use strict";

const TEMPLATE_COLOURS = { increasing: "#d55e00", decreasing: "#0072b2", constant: "#009e73" };

function coursePanel(columns, times, conditions, own, known, left) {
  const [top, width, height] = [26, 250, 130];
  const levels = [own, ...known].flatMap((row) => columns.map((j) => row[j])).filter((v) => !isMissing(v));
  const [low, high] = [Math.floor(Math.min(...levels)), Math.ceil(Math.max(...levels) + 1e-6)];
  const x = (j) => left + (width * (j - columns[0])) / (columns.length - 1);
  const y = (level) => top + (height * (high - level)) / (high - low);
  const line = (row, stroke, thickness) => {
    const moves = columns.map((j) => {
      const joins = j > columns[0] && !isMissing(row[j - 1]);
      return isMissing(row[j]) ? "" : `${joins ? "L" : "M"}${x(j)} ${y(row[j])}`;
    });
    return svg("path", { d: moves.join(""), fill: "none", stroke, "stroke-width": thickness });
  };
  const bands = conditions.map(({ first, last, template }, i) => {
    const span = { x: x(first), width: x(last) - x(first), fill: TEMPLATE_COLOURS[template] };
    return [
      svg("rect", { ...span, y: top, height, opacity: 0.08 }),
      svg("rect", { ...span, y: top + height + 3 + 4 * i, height: 3 }),
    ];
  });
  const step = Math.ceil(columns.length / 5);
  const labelY = top + height + 18 + 4 * conditions.length;
  return [
    bands,
    svg("path", { d: `M${left} ${top}V${top + height}h${width}`, fill: "none", stroke: FAINT }),
    [low, high].map((level) => svg("text", { x: left - 5, y: y(level) + 4, "text-anchor": "end" }, String(level))),
    columns.filter((_, i) => i % step === 0).map((j) => svg("text", { x: x(j), y: labelY, "text-anchor": "middle" }, times[j].time)),
    svg("text", { x: left, y: 16 }, times[columns[0]].series),
    known.map((row) => line(row, FAINT, 1)),
    line(own, INK, 2.5),
  ];
}

async function rulesSection(data, pair, gene) {
  if (!data.fired) return null;
  const title = "Rules that its time course matches";
  const fired = new Set(data.fired.filter((row) => row.pair === pair.pair).map((row) => row.rule));
  const rules = data.rules.filter((row) => row.term === pair.term && fired.has(row.rule));
  if (!rules.length) return section(title, note("It matches no rule that is typical of the term's genes."));

  const { conditions, times, profiles } = await load("courses");
  const [conditionOf, profileOf] = [groupBy(conditions, "condition"), groupBy(profiles, "gene")];
  const listed = (text, lookUp) => text.split(" ").flatMap((number) => lookUp(Number(number)));
  const drawn = rules.map((rule, i) => {
    const parts = listed(rule.conditions, conditionOf);
    const [own, known] = [profileOf(gene.at)[0], listed(rule.examples, profileOf)];
    const seriesOf = (part) => times[part.first].series;
    const panels = [...new Set(parts.map(seriesOf))].map((series, k) => {
      const columns = times.flatMap((time, j) => (time.series === series ? [j] : []));
      return coursePanel(columns, times, parts.filter((part) => seriesOf(part) === series), own, known, 36 + 310 * k);
    });
    const records = [own, ...known].flatMap((row) =>
      times.map((time, j) => ({ gene: study.genes[row.gene].id, ...time, log2: row[j] })));
    const phrases = parts.map((part) => h("b", { style: `color:${TEMPLATE_COLOURS[part.template]}` }, part.words));
    return [
      h("p", {}, "If ", joined(phrases, " and "), ", then this term."),
      figure(`rule-${i + 1}`, canvas(310 * panels.length + 10, 182 + 4 * parts.length, `${gene.name}: profiles that match the rule`, panels), records,
        `Matches ${count(rule.known)} of ${count(rule.all_known)} ${study.words.labelled} genes, and ${count(rule.others)} of ${count(rule.all_others)} others.`),
    ];
  });
  return section(title,
    note(`${gene.name} is drawn in black and ${study.words.labelled} genes in grey, in log2 as the templates see them, with time points evenly spaced. The counts are of the genes that the rules were learned from.`),
    drawn);
}
