// The evidence for one prediction.
"use strict";

function featureLink(name) {
  const database = /^PF\d{5}$/.test(name) ? "pfam" : /^IPR\d{6}$/.test(name) && "InterPro";
  return database ? outLink(`https://www.ebi.ac.uk/interpro/entry/${database}/${name}/`, name) : name;
}

function traitColumns(term) {
  const finding = (row) => ({ sets: "has it", network: "is linked to it" })[row.kind] ?? (row.known > 0 ? "is high" : "is low");
  return [
    textColumn("Dataset", "dataset"),
    textColumn("Feature", "name", { show: featureLink }),
    { title: "This gene", value: finding },
    {
      title: `${capital(study.words.labelled)} genes alike`,
      help: "Of the term's training genes. For a measurement, those on the same side of the average.",
      value: (row) => Math.abs(row.known),
      numeric: true,
      show: (known) => `${count(known)} of ${count(term.size)}`,
    },
    {
      title: "All genes alike",
      value: (row) => (row.kind === "matrix" ? null : row.genes),
      numeric: true,
      show: (genes) => `${count(genes)} of ${count(study.genes.length)}`,
    },
  ];
}

function unlistedPairView(gene, term, isKnown) {
  return [
    h("h1", {}, geneLink(gene), " for ", termLink(term)),
    lead(isKnown ? `${gene.name} is already annotated to this term, or to a narrower one.` : "This pair is not among the listed predictions."),
    !isKnown && term.modelled && note("“genefunc show” gives the score and the evidence of any pair."),
  ];
}

async function predictionView(gene, term) {
  const [data, { features }] = await Promise.all([loadTerm(term), load("features")]);
  const pair = data.listed.find((row) => row.term === term.at && row.gene === gene.at && !row.known);
  const negation = data.negations.find((row) => row.term === term.at && row.gene === gene.at);
  if (negation) return negatedPairView(gene, term, negation);
  if (!pair) {
    const held = (await loadGene(gene)).known.filter((row) => row.gene === gene.at).map((row) => study.terms[row.term]);
    return unlistedPairView(gene, term, held.some((one) => one === term || ancestors(one).has(term)));
  }
  const own = (name) => (data[name] ?? []).filter((row) => row.pair === pair.pair);
  const named = (row) => ({ ...row, dataset: study.datasets[row.dataset], share: row.percent / 100 });

  const [driverOf, svmOf] = ["drivers", "svms"].map((kind) => groupBy(own(kind), "dataset"));
  const weights = data.weights.filter((row) => row.term === term.at);
  const datasets = weights
    .map((row) => named({ percent: 0, ...row, ...driverOf(row.dataset)[0], ...svmOf(row.dataset)[0] }))
    .sort((a, b) => b.share - a.share || b.weight - a.weight);

  const opening = [
    h("h1", { "data-subject": `${gene.name}-${term.id}` }, "Why ", geneLink(gene), " for ", termLink(term), "?"),
    negationsRemark(gene),
    tiles(
      study.probability && tile(percent(pair.probability), "probability"),
      tile(count(pair.rank), "rank among the term's new genes"),
      study.isNewGenome
        ? tile(pair.assigned ? "assigned" : "not assigned", `the threshold is ${percent(study.thresholds[term.aspect])}`)
        : tile(percent(term.size / study.annotated), "of annotated genes have this term"),
      pair.outcome && tile(pair.outcome, study.outcomes[pair.outcome])),
    probabilityNote(),
    otherSupportSection(pair),
    await supportSection(gene, term, pair),
  ];
  if (!datasets.length) return opening;
  return [
    opening,
    section("Which datasets support it", note(study.evidence),
      table("datasets", datasets, [
        textColumn("Dataset", "dataset"),
        numberColumn("Share of this gene's support", "share", bar),
        numberColumn("Weight for the term", "weight", percent),
        own("svms").length > 0 && numberColumn("Percentile in the dataset's own SVM", "percentile", (p) => p.toFixed(1)),
      ])),
    section("Annotated neighbours",
      table("neighbours", own("neighbours").map(named), [
        ...geneColumns(`${capital(study.words.labelled)} gene`),
        textColumn("Linked mainly by", "dataset"),
        numberColumn("Share of this gene's support", "share", bar),
      ], "No training gene of the term is a direct neighbour. The score rests on more distant likeness, or on related terms.")),
    section("What it shares with the term's genes",
      table("features", own("traits").map((row) => ({ ...row, ...features[row.feature] })), traitColumns(term),
        "None of its features is typical of the term's genes.")),
    await rulesSection(data, pair, gene),
  ];
}
