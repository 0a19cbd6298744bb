// The views of a genome that has no annotations of its own.
"use strict";

const assignedColumn = () => ({
  title: "Status",
  value: (row) => (row.assigned ? "assigned" : "less certain"),
  show: (text, row) => badge(text, row.assigned ? "new" : "plain"),
  category: true,
});

const SUPPORT_HELP = "What each dataset or tool added to the probability from homologs, or took from it. " +
  "In brackets is the domain, or the gene with similar data whose homologs have the term.";

const genomeColumns = () => [
  probabilityColumn(),
  assignedColumn(),
  outcomeColumn(),
  ...homologColumns(),
  study.hasSupport && textColumn("Other support", "support", { help: SUPPORT_HELP }),
  whyColumn(),
];

// `predicted` has the most specific term first.
function termsByAspect(predicted) {
  const assignedFirst = [...predicted].sort((a, b) => b.assigned - a.assigned);
  const columns = [...termColumns(), ...genomeColumns(), ...groupingColumns(predicted)];
  return Object.keys(study.thresholds).map((aspect) => {
    const rows = assignedFirst.filter((row) => study.terms[row.term].aspect === aspect);
    return section(capital(words(aspect)), table(aspect, rows, columns, "No term is likely enough to list.", { switches: [foldSwitch(rows)] }));
  });
}

const assignedNote = () =>
  note("A term is assigned when it reaches the threshold of its aspect, as in the default export: ",
    Object.entries(study.thresholds).map(([aspect, least]) => `${percent(least)} in ${words(aspect)}`).join(", "),
    ". Every broader term is assigned with it.");

async function genomeGenesView() {
  const [{ unannotated }] = await Promise.all([load("unannotated"), loadProteins()]);
  return [
    h("h1", {}, "Genes"),
    note("The most informative prediction for each gene, the best first. A gene's page has all of its terms."),
    probabilityNote(),
    table("genes", unannotated, [...geneColumns(), ...termColumns(), aspectColumn(), ...genomeColumns()]),
  ];
}
