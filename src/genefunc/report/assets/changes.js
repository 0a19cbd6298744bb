// What changed since the study's previous run.
"use strict";

// What an earlier run knew may have left the study, and then has no page.
function changedPairColumns() {
  const linked = (items, link, key) => (text, row) => (items.has(row[key]) ? link(items.get(row[key])) : text);
  const [gene, term] = [linked(study.geneById, geneLink, "gene"), linked(study.termById, termLink, "term")];
  return [
    { title: "Gene", value: (row) => study.geneById.get(row.gene)?.name ?? row.gene, show: gene, main: true },
    textColumn("Gene ID", "gene", { hidden: true, id: true }),
    { title: "Term", value: (row) => row.name ?? study.termById.get(row.term).name, show: term, main: true },
    textColumn("Term ID", "term"),
  ];
}

async function changesView() {
  const title = h("h1", {}, "What changed since the previous run");
  if (!study.hasChanges) {
    return [title, lead("There is no earlier run to compare with. This page fills once the study is run again, in the same folder, on other inputs.")];
  }
  const { summary: [summary], annotations, confirmed, confirmation, risers } = await load("changes");
  const changed = groupBy(annotations, "change");
  const earlierRank = numberColumn("Earlier rank", "earlier_rank", count, { rising: true });
  return [
    title,
    lead("From ", h("b", {}, summary.before), " to ", h("b", {}, summary.now), "."),
    tiles(
      tile(count(changed("gained").length), "annotations gained"),
      tile(count(changed("lost").length), "annotations lost"),
      tile(count(summary.confirmed), `earlier top-${summary.top} predictions confirmed, against ${summary.by_chance.toFixed(1)} by chance` +
        (summary.beats_chance ? "" : ": no better than chance")),
      tile(count(risers.length), "new in a term's top ten")),
    section("Earlier predictions that are now annotated",
      note("An annotation counts once, for the most specific term that was predicted."),
      table("confirmation", confirmation, [
        textColumn("Earlier rank", "ranks", { main: true }),
        numberColumn("Predictions", "predictions"),
        numberColumn("Confirmed", "confirmed"),
        numberColumn("Expected by chance", "by_chance", (value) => value.toFixed(1)),
      ]),
      table("confirmed", confirmed, [...changedPairColumns(), earlierRank], "None was confirmed.",
        { switches: [{ key: "specific", label: "Most specific terms only", on: true, keeps: (row) => row.most_specific }] })),
    section("New top predictions",
      note("Pairs that have entered a term's top ten. One with no earlier rank was annotated then, or far down the list."),
      probabilityNote(),
      table("new-top-predictions", risers.sort((a, b) => b.probability - a.probability), [...changedPairColumns(), probabilityColumn(), rankColumn(), earlierRank])),
    ["gained", "lost"].map((change) => section(`Annotations ${change}`,
      table(`annotations-${change}`, changed(change), [...changedPairColumns(), codesColumn()]))),
  ];
}
