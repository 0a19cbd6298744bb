// What a gene is known and predicted to do.
"use strict";

const DRAWN_OF_EACH_KIND = 8;

function geneOnOntology(gene, known, predicted, aspect) {
  const inAspect = (rows) => rows.filter((row) => study.terms[row.term].aspect === aspect);
  const byTerm = (rows) =>
    new Map(inAspect(rows).slice(0, DRAWN_OF_EACH_KIND).map((row) => [study.terms[row.term], row]));
  const guesses = byTerm([...predicted].sort((a, b) => b.gain - a.gain));
  const held = new Set(known.flatMap((row) => [study.terms[row.term], ...ancestors(study.terms[row.term])]));
  const chosen = [...byTerm(known).keys(), ...guesses.keys()];
  // Each prediction hangs from the nearest term that the gene is known to have, or from the root.
  const anchors = [...guesses.keys()].map((term) =>
    [...ancestors(term)].filter((above) => held.has(above)).sort(mostSpecificFirst)[0]);
  const roots = chosen.flatMap((term) => [...ancestors(term)]).filter((term) => !term.parents.length);
  const parentsOf = nearestAbove([...new Set([...roots, ...chosen, ...anchors.filter(Boolean)])]);

  const status = (term) => (guesses.has(term) ? "predicted" : held.has(term) && term.parents.length ? study.words.labelled : "");
  const look = (term) => {
    if (status(term) === study.words.labelled) return { fill: "#d9eaf7", stroke: "#0072b2", detail: status(term) };
    if (!status(term)) return PLAIN_BOX;
    const { probability, rank } = guesses.get(term);
    return {
      fill: `hsl(30, 95%, ${96 - 26 * (probability || 0)}%)`,
      stroke: "#d55e00",
      dashed: true,
      detail: `predicted, ${study.confidence ? percent(probability) : `rank ${rank}`}`,
      href: address("why", gene.id, term.id),
    };
  };
  const records = ontologyRecords(parentsOf, (term) => ({
    status: status(term),
    probability: guesses.get(term)?.probability,
  }));
  return figure(`${gene.name}-${aspect}`, drawOntology(parentsOf, look), records,
    `Up to ${known.length ? `${DRAWN_OF_EACH_KIND} ${study.words.labelled} and ` : ""}${DRAWN_OF_EACH_KIND} predicted terms, more specific to the ` +
    "right. A line may skip terms in between. Click a prediction for its evidence.");
}

async function geneView(id) {
  const gene = found(study.geneById, "gene", id);
  const data = await loadGene(gene);
  const own = (rows) => rows.filter((row) => row.gene === gene.at);
  const specificFirst = (a, b) => mostSpecificFirst(study.terms[a.term], study.terms[b.term]);
  const known = own(data.known).sort(specificFirst);
  const predicted = own(data.listed).filter((row) => row.gain > 0).sort(specificFirst);
  const leads = own(data.listed).filter((row) => !(row.gain > 0)).sort((a, b) => a.rank - b.rank);
  const best = [...predicted].sort((a, b) => b.gain - a.gain)[0];
  const columns = [...termColumns(), confidenceColumn(), rankColumn("Rank in term"), whyColumn()];

  const aspects = [...new Set([best, ...predicted, ...known].filter(Boolean).map((row) => study.terms[row.term].aspect))];
  const drawing = h("div");
  const draw = (aspect) => drawing.replaceChildren(geneOnOntology(gene, known, predicted, aspect));
  if (aspects.length) draw(aspects[0]);

  const heading = [
    h("h1", {}, gene.name, " ", badge("gene"), gene.is_test && [" ", badge("held out of training", "plain")]),
    note(joined([gene.id, gene.description, gene.synonyms && `also called ${gene.synonyms.replaceAll("|", ", ")}`,
      gene.data ? `data: ${gene.data}` : study.datasets.length > 0 && "no dataset covers this gene"].filter(Boolean), " · ")),
    negationsRemark(gene),
    best && h("p", { class: "lead" }, "Most informative prediction: ", termLink(study.terms[best.term]),
      study.confidence && ` (${study.confidence.title.toLowerCase()} ${percent(best.probability)})`, "."),
  ];
  const onOntology = aspects.length > 0 &&
    section("On the ontology", h("div", { class: "tools" }, chooser("Aspect", aspects, aspects[0], draw)), drawing);
  const homologs = closestHomologsSection(gene, own(data.hits ?? []));
  if (study.isNewGenome) return [heading, assignedNote(), termsByAspect(gene, predicted), homologs, onOntology];
  return [
    heading,
    onOntology,
    section("Predicted functions, the most specific first",
      table(`${gene.name}-predicted`, predicted, columns, "No new term stands out for this gene.")),
    section(`${capital(study.words.labelled)} functions, the most specific first`,
      table(`${gene.name}-${study.words.labelled}`, known,
        [...termColumns(), textColumn("Evidence codes", "evidence"), study.words.tools && textColumn("Status", "status")],
        "This gene has no positive annotation that the study uses.")),
    negationsSection(gene.name, own(data.negations), termColumns()),
    leads.length > 0 && section("Other leads",
      note(`Further terms for which this gene is among the top ${study.perTerm} candidates.`),
      table(`${gene.name}-leads`, leads, columns)),
    homologs,
  ];
}
