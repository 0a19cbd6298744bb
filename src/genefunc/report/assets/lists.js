// The views that are one long table: all predictions, all terms, and the unannotated genes.
"use strict";

const predictionColumns = (more) => [
  ...geneColumns(),
  ...termColumns(),
  probabilityColumn(),
  outcomeColumn(),
  aspectColumn(),
  termSizeColumn(),
  more,
  whyColumn(),
];

async function predictionsView() {
  const { predictions } = await load("predictions");
  const columns = [...predictionColumns(!study.isNewGenome && annotationsColumn()), ...groupingColumns(predictions)];
  return [
    h("h1", {}, study.isNewGenome ? "Predictions" : "New predictions"),
    note("Each gene's best terms, the most informative first: those that are likely for their gene, and rare among all genes.",
      predictions.length === study.mostPredictions && ` The list stops at ${count(predictions.length)}, and the genes' pages have the rest.`),
    probabilityNote(),
    table("predictions", predictions, columns, "No prediction stands out.",
      { switches: [foldSwitch(predictions), familySwitch(predictions, true), beyondSwitch(predictions)] }),
  ];
}

function termsView() {
  const rows = study.terms.filter((term) => term.modelled).map((term) => ({ ...term, term: term.at }));
  const columns = [...termColumns(), aspectColumn(), termSizeColumn()];
  if (study.isNewGenome) {
    return [
      h("h1", {}, "Terms"),
      assignedNote(),
      table("terms", rows.sort((a, b) => b.assigned - a.assigned), [...columns, numberColumn("Genes assigned", "assigned")]),
    ];
  }
  const judgedOn = setName(study.mainSet) + (rows.some((row) => row.optimistic) ? " (optimistic)" : "");
  const expected = study.probability && numberColumn(`${capital(study.words.precision)} to expect in the top 10`, "top_10", bar,
    { help: "The mean probability of the term's ten best new genes.", meaning: `the mean ${study.probability.short}` });
  return [
    h("h1", {}, "Terms"),
    note(`Every modelled term, with ${study.method}'s ${study.words.accuracy} on ${judgedOn}.`),
    probabilityNote(),
    table("terms", expected ? sorted(rows, expected, -1) : rows, [
      ...columns,
      expected,
      positivesColumn(),
      measureColumn("auc"),
      measureColumn("average_precision"),
      { title: "Judged on", value: () => judgedOn, hidden: true },
    ]),
  ];
}

async function unannotatedView() {
  const { unannotated } = await load("unannotated");
  const total = study.genes.filter((gene) => !gene.annotations).length;
  return [
    h("h1", {}, "Genes with no annotation"),
    note(`The study uses no annotation for ${counted(total, "gene")}. ` +
      "Here is the most informative prediction for each that has one, the best first."),
    probabilityNote(),
    table("unannotated", unannotated, [...predictionColumns(), ...groupingColumns(unannotated)], "None.",
      { switches: [familySwitch(unannotated, true), beyondSwitch(unannotated)] }),
  ];
}
