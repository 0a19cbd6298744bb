// What moved a prediction's score, which genes voted, and what the gene shares with them.
"use strict";

const rowsOfPair = (rows, { pair }) => rows.filter((row) => row.pair === pair);
const withSource = (row) => ({ ...row, source: study.sources[row.source], share: row.percent / 100 });

function effectsSection(data, pair) {
  const rows = rowsOfPair(data.effects, pair).map(withSource);
  const [known] = rowsOfPair(data.annotations, pair);
  const sequence = `Domains and homologs (${study.sequenceSources.join(", ")})`;
  return section("What moved the score",
    table("effects", rows, [
      textColumn("Source", "source", { main: true }),
      rows.some((row) => !isMissing(row.effect)) && numberColumn(study.evidence.title, "effect", (effect) => effect.toFixed(2)),
      numberColumn("Share of the support", "share", bar),
    ], "No source moved it. The score rests on how common the term is."),
    known && h("p", {}, "Of its own annotations, ", termLink(study.terms[known.term]), " speaks most for the term."),
    pair.beyond_sequence && h("p", {}, `${sequence} alone would not have given this prediction.`),
    note(study.evidence.help));
}

function votersSection(data, pair) {
  const rows = rowsOfPair(data.voters, pair).map(withSource);
  return rows.length > 0 && section("Genes that voted",
    table("voters", rows, [
      ...geneColumns(),
      textColumn("Linked mainly by", "source"),
      !study.isNewGenome && numberColumn("Share of the votes", "share", bar),
    ]),
    note(study.evidence.voters));
}

function traitsSection(data, pair, term, features) {
  const rows = rowsOfPair(data.traits, pair).map((row) => ({ ...row, ...features[row.feature] }));
  const findings = { sets: "has it", suggestions: "has it", network: "is linked to it" };
  const linked = (text, row) => (row.url ? outLink(row.url, text) : text);
  return rows.length > 0 && section(study.isNewGenome ? "Domains that suggest the term" : "What it shares with the term's genes",
    table("features", rows, [
      {
        title: "Feature",
        value: (row) => (row.name ? `${row.name} (${row.feature})` : row.feature),
        show: linked,
        main: true,
      },
      hiddenColumn("Link", "url"),
      textColumn("Source", "dataset"),
      { title: "This gene", value: (row) => findings[row.kind] ?? (row.known > 0 ? "is high" : "is low") },
      !study.isNewGenome && {
        title: `${capital(study.words.labelled)} genes alike`,
        help: "Of the term's training genes. For a measurement, those on the same side of the average.",
        value: (row) => Math.abs(row.known),
        numeric: true,
        show: (known) => `${count(known)} of ${count(term.size)}`,
      },
      !study.isNewGenome && {
        title: "All genes alike",
        value: (row) => (row.kind === "matrix" ? null : row.genes),
        numeric: true,
        show: (genes) => `${count(genes)} of ${count(study.genes.length)}`,
      },
    ]));
}
