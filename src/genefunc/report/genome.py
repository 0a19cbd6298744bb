"""What the report's first page says of a genome that has only references to learn from."""

import numpy as np
import pandas as pd

from genefunc.report.listing import Listing
from genefunc.report.predictions import term_frequencies
from genefunc.report.probabilities import LIKELY

SPECIFIC = 0.05
"""A term is specific if at most this share of the reference proteins have it, of those that are
annotated in its aspect."""
SPECIES_SHOWN = 10


def by_aspect(listing: Listing) -> pd.DataFrame:
    """The forecast, the `measured` Fmax if there is one, and how many genes have which terms.

    `assigned` counts the genes with any term at the aspect's `threshold`, `specific` those with a
    specific term at it, and `confident` those with a specific term that is more likely than not.
    """
    results, terms = listing.results, listing.terms
    rows = listing.listed[~terms["do_not_annotate"].to_numpy(bool)[listing.listed["term"]]]
    is_specific = term_frequencies(results)[rows["term"]] <= SPECIFIC
    is_assigned = listing.is_assigned(rows)
    kinds = {
        "assigned": is_assigned,
        "specific": is_assigned & is_specific,
        "confident": is_specific & (rows["probability"].to_numpy() >= LIKELY),
    }
    codes, aspects = pd.factorize(terms["aspect"], sort=True)
    table = pd.DataFrame({"threshold": listing.thresholds}, aspects)
    for name, marked in kinds.items():
        genes = rows["gene"][marked].groupby(codes[rows["term"][marked]]).nunique()
        table[name] = genes.reindex(range(len(aspects)), fill_value=0).to_numpy()
    cafa = results.read("evaluation", "cafa")
    table["measured"] = cafa[cafa["method"] == results.default_method].set_index("aspect")["fmax"]
    columns = ["fmax", "low", "high", "precision", "recall", "distance", "tested"]
    forecast = pd.DataFrame()
    if "forecast" in results.parts:
        forecast = results.read("forecast", "forecast").set_index("aspect")
    return table.join(forecast.reindex(columns=columns)).reset_index(names="aspect")


def own_sources(listing: Listing) -> pd.DataFrame:
    """Each `source`, the `genes` that it covers, and those that it `helped` over a threshold."""
    assigned = listing.listed[listing.is_assigned(listing.listed)]
    rows = listing.support.of(assigned)
    without = assigned.take(rows["pair"])
    without = without.assign(probability=without["probability"] - rows["change"].to_numpy())
    is_owed = ~listing.is_assigned(without)
    helped = without["gene"][is_owed].groupby(rows["source"].to_numpy()[is_owed]).nunique()
    sources = listing.results.read("support", "sources")
    return sources.assign(helped=helped.reindex(sources["source"], fill_value=0).array)


def nearest_species(listing: Listing) -> pd.DataFrame:
    """The `species` that hold the best hit of most `genes`, with its median `identity`."""
    homologs = listing.homologs
    best = homologs.hits.drop_duplicates("gene")
    species = homologs.proteins["species"]
    groups = best.groupby(np.asarray(species)[best["protein"]])["identity"]
    table = groups.agg(genes="size", identity="median").assign(proteins=species.value_counts())
    return table.nlargest(SPECIES_SHOWN, "genes").reset_index(names="species")
