"""The sources that evidence names, and the names and links of their features."""

import re

import pandas as pd

from genefunc.evaluation.paralogs import names_domains
from genefunc.model.accessions import url_of
from genefunc.model.inputs import study_origins
from genefunc.results import Results
from genefunc.store.tables import read_table

HOMOLOGS, REFERENCES, ANNOTATIONS = "homologs", "references", "GO annotations"
"""`references` is all that they say of a pair for which no homolog has the term."""
FEATURES = {"dataset": "str", "kind": "str", "feature": "str", "genes": "int32"}


def sources_of(results: Results) -> pd.DataFrame:
    """Each `source` with its `kind`, the sorted datasets first. `is_sequence` marks domains and
    homologs: by a dataset's origin or, where that is unknown, by its name or its features."""
    rows = []
    for name, folder in sorted(results.parts.get("raw_datasets", {}).items()):
        features = read_table(results.folder / folder / "features.parquet")
        rows.append((name, features["kind"].iloc[0], _is_sequence(results, name, features)))
    if "support" in results.parts:
        others = results.read("support", "sources")["source"].tolist()[len(rows) :]
        rows += [(name, "suggestions", True) for name in others]
    if "hits" in results.parts:
        rows += [(HOMOLOGS, HOMOLOGS, True), (REFERENCES, REFERENCES, True)]
    if "gains" in results.parts:
        rows.append((ANNOTATIONS, "annotations", False))
    table = pd.DataFrame(rows, columns=["source", "kind", "is_sequence"])
    return table.astype({"source": str, "kind": str, "is_sequence": bool})


def _is_sequence(results: Results, name: str, features: pd.DataFrame) -> bool:
    role = re.compile(rf"datasets\.{re.escape(name)}(?:\.plus\.\d+)?")
    files = [file for file in results.sources if role.fullmatch(file.role)]
    origins = study_origins(files)
    if "unknown" in origins and features["kind"].iloc[0] == "sets":
        return names_domains(name, pd.Index(features["feature"]))
    return origins == {"sequence"}


def described(results: Results, features: pd.DataFrame) -> pd.DataFrame:
    """With each feature's `name` in words and its `url`, which are empty if there are none.

    A network's feature is a partner, which goes by its symbol.
    """
    given, kinds = features["feature"], features["kind"]
    urls = given[kinds.isin(["sets", "suggestions"])].map(url_of).reindex(given.index)
    partners = given[kinds == "network"].map(lambda text: text.partition("\t")[0])
    symbols = partners.map(results.genes["symbol"]).reindex(given.index).fillna("").astype(str)
    return features.assign(
        feature=given.mask(symbols != "", symbols),
        name=titles_of(results, features),
        url=urls.fillna("").astype(str),
    )


def titles_of(results: Results, features: pd.DataFrame) -> pd.Series:
    """For each `dataset` and `feature`. An accession that one dataset names is named in all."""
    if "titles" not in results.parts:
        return pd.Series("", features.index, str)
    titles, given = results.read("titles", "titles"), features["feature"]
    own = features[["dataset", "feature"]].merge(titles, "left")["name"].set_axis(given.index)
    anywhere = titles.drop_duplicates("feature").set_index("feature")["name"]
    borrowed = given[own.isna() & given.isin(anywhere.index)]
    borrowed = borrowed[borrowed.map(url_of) != ""].map(anywhere)
    return own.fillna(borrowed).fillna("").astype(str)
