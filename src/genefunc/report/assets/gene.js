// What a gene is known and predicted to do.
"use strict";

const DRAWN_OF_EACH_KIND = 8;
const KNOWN_BOX = { fill: "#d9eaf7", stroke: "#0072b2" };
const PREDICTED_BOX = { fill: "#ffe9d2", stroke: "#d55e00", dashed: true };
const CONFIRMED_BOX = { fill: "#d6f2e6", stroke: "#007a58", dashed: true };

// `known` and `predicted` have first what most deserves drawing.
function geneOnOntology(gene, known, predicted, aspect) {
  const inAspect = (rows) => rows.filter((row) => study.terms[row.term].aspect === aspect);
  const byTerm = (rows) =>
    new Map(inAspect(rows).slice(0, DRAWN_OF_EACH_KIND).map((row) => [study.terms[row.term], row]));
  const guesses = byTerm(predicted);
  const held = new Set(known.flatMap((row) => [study.terms[row.term], ...ancestors(study.terms[row.term])]));
  const chosen = [...byTerm(known).keys(), ...guesses.keys()];
  if (!chosen.length) return null;
  // Each prediction hangs from the nearest term that the gene is known to have, or from the root.
  const anchors = [...guesses.keys()].map((term) =>
    [...ancestors(term)].filter((above) => held.has(above)).sort(mostSpecificFirst)[0]);
  const roots = chosen.flatMap((term) => [...ancestors(term)]).filter((term) => !term.parents.length);
  const parentsOf = nearestAbove(distinct([...roots, ...chosen, ...anchors.filter(Boolean)]));

  const status = (term) =>
    guesses.has(term) ? (guesses.get(term).later ? "predicted, since confirmed" : "predicted")
      : held.has(term) && term.parents.length ? study.words.labelled : "";
  const look = (term) => {
    if (!guesses.has(term)) return status(term) ? KNOWN_BOX : PLAIN_BOX;
    const { probability, rank, later } = guesses.get(term);
    return {
      ...(later ? CONFIRMED_BOX : PREDICTED_BOX),
      detail: `${study.probability ? percent(probability) : `rank ${rank}`}, ${status(term)}`,
      href: address("why", gene.id, term.id),
    };
  };
  const records = ontologyRecords(parentsOf, (term) => ({ status: status(term), probability: guesses.get(term)?.probability }));
  const legend = `Solid blue boxes are ${study.words.labelled} terms, and dashed ones are predictions. ${study.probability?.words ?? ""}`;
  return figure(aspect, drawOntology(`${gene.name}: ${words(aspect)}`, parentsOf, look), records, "", legend);
}

function onOntologySection(gene, known, predicted) {
  const figures = Object.keys(study.thresholds).map((aspect) => geneOnOntology(gene, known, predicted, aspect));
  return figures.some(Boolean) && section("On the ontology",
    note(`Up to ${DRAWN_OF_EACH_KIND} predicted terms of each aspect, in dashed boxes`,
      known.length > 0 && `, and ${DRAWN_OF_EACH_KIND} ${study.words.labelled} ones, in blue`,
      ". Lines and arrows lead to narrower terms, and may skip some between. Click a prediction for its evidence."),
    h("div", { class: "figures" }, figures));
}

function geneHeading(gene, best) {
  const data = gene.data ? `data: ${gene.data}` : study.datasets.length > 0 && "no dataset covers this gene";
  const facts = [gene.id, gene.description, gene.synonyms && `also called ${gene.synonyms.replaceAll("|", ", ")}`, data];
  return [
    h("h1", { "data-subject": gene.name, "data-title": gene.name }, gene.name, " ", badge("gene"),
      gene.is_test && [" ", badge("test gene")]),
    note(joined(facts.filter(Boolean), " · ")),
    negationsRemark(gene),
    best && lead("Most informative prediction: ", termLink(study.terms[best.term]),
      study.probability && ` (probability ${percent(best.probability)})`, best.later && ", since confirmed", "."),
    probabilityNote(),
  ];
}

async function geneView(gene) {
  const data = await loadGene(gene);
  const own = (rows) => rows.filter((row) => row.gene === gene.at);
  const specificFirst = (a, b) => mostSpecificFirst(study.terms[a.term], study.terms[b.term]);
  const known = own(data.known).sort(specificFirst);
  const predicted = own(data.listed).filter((row) => row.informativeness > 0).sort(specificFirst);
  const leads = own(data.listed).filter((row) => !(row.informativeness > 0)).sort((a, b) => a.rank - b.rank);
  const claims = predicted.filter((row) => row.folded_into < 0).sort((a, b) => b.informativeness - a.informativeness);
  const heading = geneHeading(gene, claims[0]);
  const onOntology = onOntologySection(gene, known, claims);
  const homologs = closestHomologsSection(own(data.hits ?? []));
  if (study.isNewGenome) return [heading, assignedNote(), termsByAspect(predicted), homologs, onOntology];

  const columns = [...termColumns(), probabilityColumn(), outcomeColumn(), aspectColumn(), termSizeColumn(), rankColumn("Rank in term"), whyColumn()];
  const listOf = (name, rows, claimsAbove) => table(name, rows, [...columns, ...groupingColumns(rows)], "No new term stands out for this gene.",
    { switches: [foldSwitch(rows, claimsAbove), beyondSwitch(rows)] });
  return [
    heading,
    section("Predicted functions, the most specific first", listOf("predicted", predicted)),
    onOntology,
    section(`${capital(study.words.labelled)} functions, the most specific first`,
      table(study.words.labelled, known,
        [...termColumns(), aspectColumn(), termSizeColumn(), codesColumn(), study.words.tools && textColumn("Status", "status")],
        "This gene has no positive annotation that the study uses.")),
    negationsSection(own(data.negations), [...termColumns(), aspectColumn()]),
    leads.length > 0 && section("Other leads",
      note(`Further terms for which this gene is among the top ${study.perTerm} candidates.`),
      listOf("leads", leads, claims)),
    homologs,
  ];
}
