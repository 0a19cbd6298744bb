// Which genes to test for a term, and how far to trust the list.
"use strict";

const FEW_RELATIVES = 6;
// From a loss in AUC to a gain, in steps of 0.02.
const CHANGE_COLOURS = ["#f0b49a", "#f9ddd0", "#f5f7f9", "#d2efe4", "#97d9c1"];

function termHeading(term) {
  const relatives = (kind, terms) => {
    const links = joined(terms.map(termLink), " · ");
    if (terms.length > FEW_RELATIVES) return disclosure(kind, counted(terms.length, `${kind} term`), links);
    return terms.length > 0 && note(`${capital(kind)}: `, links);
  };
  const id = /^GO:\d{7}$/.test(term.id) ? outLink(`https://amigo.geneontology.org/amigo/term/${term.id}`, term.id) : term.id;
  return [
    h("h1", { "data-subject": term.id, "data-title": term.name }, term.name, " ", badge("term")),
    note(id, ` · ${words(term.aspect)} · ${counted(term.known, holderNoun)}`,
      term.modelled && !study.isNewGenome && `, ${count(term.size)} of them used in training`),
    relatives("broader", term.parents),
    relatives("narrower", term.children),
  ];
}

function localNetSection(term, members) {
  if (!members.length) return null;
  const netOf = groupBy(members, "method");
  const methods = distinct(members.map((row) => row.method));
  const drawing = h("div");
  const draw = (method) => {
    const rows = new Map(netOf(method).map((row) => [study.terms[row.member], row]));
    const parentsOf = nearestAbove([...rows.keys()]);
    const look = (member) => {
      const { before, after } = rows.get(member);
      return {
        fill: CHANGE_COLOURS[2 + Math.max(-2, Math.min(Math.round((after - before) / 0.02) || 0, 2))],
        stroke: member === term ? INK : FAINT,
        bold: member === term,
        detail: isMissing(after - before) ? "" : `AUC ${fixed(before)} → ${fixed(after)}`,
      };
    };
    const records = ontologyRecords(parentsOf, (member) => ({ auc_before: rows.get(member).before, auc_after: rows.get(member).after }));
    refill(drawing, figure(method, drawOntology(`${term.name}: the Bayes net of ${method}`, parentsOf, look, 560), records,
      `The Bayes net that ${method} chose for this term, with each member's out-of-bag AUC from its SVM alone ` +
      "and after correction in it. Green gained and red lost. The second figure is optimistic, " +
      "since the Bayes net was fitted and chosen on the same genes."));
  };
  const menu = chooser("net", "Method", methods, methods[0], draw, String);
  draw(menu.value());
  return section("Bayes net, before and after correction", h("div", { class: "tools" }, menu.control), drawing);
}

function candidatesTable(listed, data) {
  const votersOf = groupBy(data.voters, "pair");
  const similar = (row) => votersOf(row.pair).slice(0, 3).map(({ gene }) => study.genes[gene]);
  const look = (row) => (row.status.startsWith("NOT") ? "negated" : row.known ? "known" : "new");
  const rows = [...listed.filter((row) => !row.known && row.rank <= study.perTerm), ...listed.filter((row) => row.known)];
  return table("candidates", rows, [
    ...geneColumns(),
    probabilityColumn(),
    rankColumn(),
    textColumn("Status", "status", { show: (text, row) => badge(text, look(row)), category: true }),
    outcomeColumn(),
    annotationsColumn(),
    study.datasets.length > 0 && {
      title: "Resembles",
      help: "The term's genes that vote most for it.",
      value: (row) => similar(row).map((gene) => gene.name).join(", "),
      show: (_, row) => joined(similar(row).map(geneLink)),
    },
    whyColumn(),
    ...groupingColumns(rows),
  ], "No gene has a score for this term.", { switches: [familySwitch(rows, false), beyondSwitch(rows)] });
}

function termAccuracySection(term, metrics, points) {
  const curve = points.map(({ set, recall, precision }) => ({ set: setName(set), recall, precision }));
  return section(capital(study.words.accuracy), h("div", { class: "columns" },
    points.length > 0 && figure("precision-recall", precisionRecall(`${term.name}: precision against recall`, curve), curve,
      `Precision against recall for ${study.method}.`),
    table("accuracy", metrics, [setColumn(), ...methodColumns(), positivesColumn(), ...Object.keys(MEASURES).map((key) => measureColumn(key))],
      "No set of genes can judge this term.")));
}

function termTiles(term, listed, metrics) {
  const own = metrics.filter((row) => row.method === study.method);
  const judged = own.find((row) => row.set === study.mainSet) ?? own[0];
  const top = listed.filter((row) => !row.known).slice(0, 50);
  return tiles(
    study.probability && [10, 50].map((n) => !isMissing(term[`top_${n}`]) &&
      tile(percent(term[`top_${n}`]), `${study.words.precision} to expect in the top ${n} new genes: their mean probability`)),
    study.hasLater && tile(top.filter((row) => row.later).length, `of the top ${top.length} have since been confirmed`),
    judged && tile(fixed(judged.auc), [`AUC on ${setName(judged.set)}, from ${counted(judged.positives, "true gene")}`,
      isDoubtful(judged) && ": too few to rely on", judged.optimistic && " (optimistic)"]));
}

async function termView(term) {
  const data = await loadTerm(term);
  const own = (name) => (data[name] ?? []).filter((row) => row.term === term.at);
  const negated = negationsSection(own("negations"), geneColumns());
  if (!term.modelled) {
    const reason = term.ruled_out ? "It is ruled out for this taxon." : term.parents.length
      ? "It lies outside the study's limits on terms, most often by having too few or too many genes."
      : "It is the root of its aspect.";
    return [termHeading(term), lead(`This term has no predictions. ${reason}`), negated];
  }
  const [listed, metrics] = ["listed", "metrics"].map(own);
  const accuracy = termAccuracySection(term, metrics, own("curves"));
  if (study.isNewGenome) {
    const genes = listed.filter((row) => row.rank <= study.perTerm || row.assigned);
    return [
      termHeading(term),
      section(`Assigned to ${counted(term.assigned, "gene")}`, assignedNote(), probabilityNote(),
        table("genes", genes, [...geneColumns(), rankColumn(), ...genomeColumns(), ...groupingColumns(genes)],
          "No gene is at all likely to have it.", { switches: [familySwitch(genes, false)] })),
      metrics.length > 0 && accuracy,
    ];
  }
  return [
    termHeading(term),
    termTiles(term, listed, metrics),
    section("Candidates",
      note(`The best ${study.perTerm} new genes, and after them the best ${study.words.labelled} ones.`),
      probabilityNote(),
      candidatesTable(listed, data)),
    negated,
    accuracy,
    localNetSection(term, own("nets")),
  ];
}
