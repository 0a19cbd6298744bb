// The page of one prediction.
"use strict";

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
  return [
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
    effectsSection(data, pair),
    await supportSection(gene, term, pair),
    votersSection(data, pair),
    traitsSection(data, pair, term, features),
    await rulesSection(data, pair, gene),
  ];
}
