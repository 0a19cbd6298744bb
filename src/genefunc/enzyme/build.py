"""From BRENDA or ENZYME, and ec2go, to a model."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse

from genefunc.enzyme.counts import Counts, Smoothing, ec_class
from genefunc.enzyme.holdout import choose_smoothing
from genefunc.enzyme.model import EnzymeModel
from genefunc.errors import GenefuncError, InputError
from genefunc.model.ligands import FACTORS, feature_key
from genefunc.model.ontology import Ontology
from genefunc.readers.enzymes import read_ec2go, read_enzymes
from genefunc.readers.log import counted, examples
from genefunc.readers.obo import read_ontology
from genefunc.readers.plain import Place, open_log
from genefunc.study.schema import OntologyFile

ALWAYS_RECORDED = ["substrate", "product", "cofactor", "metal"]
"""Of any other factor, an enzyme with nothing on record counts as not studied."""


def build_enzyme_model(
    source: Place,
    ec2go: Place,
    level: int = 4,
    ontology: Place | None = None,
    study: Place | None = None,
    smoothing: tuple[float, float] | None = None,
) -> EnzymeModel:
    """Count what each enzyme of `source`, which is BRENDA's download or enzyme.dat, has.

    Parameters
    ----------
    level
        The parts of an EC number that make a hypothesis, from 1 to 4.
    ontology
        An OBO file, up which posteriors are summed as well as up the EC classes.
    study
        A study's file. Each of its datasets of the kind `sets` becomes a further factor.
    smoothing
        See `Smoothing`. By default it is chosen by cross-validation.
    """
    if level not in range(1, 5) or (smoothing and not min(smoothing) > 0):
        raise GenefuncError("The level should be from 1 to 4, and the smoothing above 0.")
    mapping, log = read_ec2go(open_log(ec2go)), open_log(source)
    facts = read_enzymes(log)
    notes = [f"Read {log.source.summary} from {log.source.format}."]
    mapped = facts["ec"].isin(mapping["ec"])
    if len(unmapped := facts.loc[~mapped, "ec"].unique()):
        notes.append(f"Dropped {len(unmapped):,} that ec2go does not map ({examples(unmapped)}).")
    facts = facts[mapped]
    if (facts["factor"] == "name").all():
        raise log.error("has no ligand of any enzyme that ec2go maps")
    for name, added in _set_facts(study, mapping[mapping["ec"].isin(facts["ec"])]) if study else ():
        notes.append(f"{name} describes {counted(added['ec'].nunique(), 'enzyme')}.")
        facts = pd.concat([facts, added])
    graph = None
    if ontology is not None:
        obo = open_log(ontology)
        graph = read_ontology(OntologyFile(path=obo.path), obo).ontology
    counts, factors, features = count_facts(facts, level)
    terms, implied = _terms(counts.hypotheses, facts, mapping, graph, notes)
    chosen = Smoothing(*smoothing) if smoothing else choose_smoothing(counts)
    return EnzymeModel(counts, chosen, factors, features, terms, implied, notes)


def count_facts(facts: pd.DataFrame, level: int) -> tuple[Counts, list[str], pd.DataFrame]:
    """The counts, their factors and their features. A feature takes its commonest spelling."""
    enzymes = pd.Index(facts["ec"].unique()).sort_values()
    facts = facts[facts["factor"] != "name"]
    facts = facts.assign(
        key=list(map(feature_key, facts["factor"].tolist(), facts["name"].tolist()))
    )
    spellings = facts.groupby(["key", "factor", "name"]).size().sort_values(kind="stable")
    features = spellings.index.to_frame(index=False).drop_duplicates("key", keep="last")
    features = features.set_index("key").sort_index()
    present = set(features["factor"].unique())
    factors = [f for f in FACTORS if f in present] + sorted(present.difference(FACTORS))
    rows, columns = enzymes.get_indexer(facts["ec"]), features.index.get_indexer(facts["key"])
    has = sparse.csc_array(
        (np.ones(len(rows), bool), (rows, columns)), (len(enzymes), len(features))
    )
    factor_of = pd.Index(factors).get_indexer(features["factor"])
    recorded = np.tile(np.isin(factors, ALWAYS_RECORDED), (len(enzymes), 1))
    recorded[rows, factor_of[columns]] = True
    return Counts(enzymes, has, recorded, factor_of, level), factors, features


def _set_facts(path: Place, mapping: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """An enzyme is in the sets of the training genes that are annotated to its term."""
    from genefunc.readers.downloads import fetch_inputs
    from genefunc.readers.inputs import read_inputs
    from genefunc.study.load import load_study

    study = load_study(Path(path))
    names = [name for name, file in study.datasets.items() if file.kind == "sets"]
    taken = {*FACTORS, "name", "likelihood"}
    with TemporaryDirectory() as downloads:
        inputs = read_inputs(fetch_inputs(study, Path(downloads), pin=False))
    labels = inputs.training_labels
    genes = labels.columns(pd.Index(mapping["term"])).T
    if not names or not genes.nnz:
        raise InputError(
            str(path), "needs a dataset of `kind: sets`, and genes with enzymes' terms"
        )
    for name in names:
        dataset = inputs.datasets[name]
        rows, columns = (genes @ dataset.aligned(labels.genes)).nonzero()
        factor = f"{name}_sets" if name.lower() in taken else name
        added = {
            "ec": mapping["ec"].array[rows],
            "factor": factor,
            "name": dataset.features[columns],
        }
        yield factor, pd.DataFrame(added).drop_duplicates()


def _own_terms(mapping: pd.DataFrame, ontology: Ontology | None) -> pd.DataFrame:
    """ec2go also files activities that lack a number under their class, which does not imply them.

    A class keeps the term with the most descendants. Without an ontology it keeps the one term that
    is worded or numbered as GO's classes are, or else its only term, or none.
    """
    is_enzyme = mapping["ec"].str.count(r"\.") == 3
    listed = mapping[~is_enzyme]
    if ontology is not None:
        descendants = pd.Series(ontology.ancestors.sum(axis=0) - 1, ontology.ids)
        fitness = listed["term"].map(descendants).fillna(0)
    else:
        worded = listed["name"].str.contains("activity, ")
        numbered = listed["term"].between("GO:0016600", "GO:0016889")
        fitness = 4 * worded + 2 * numbered + ~listed["ec"].str.contains(r"\.9\d$")
    best = listed[(fitness > 0) & (fitness == fitness.groupby(listed["ec"]).transform("max"))]
    return pd.concat([mapping[is_enzyme], best.drop_duplicates("ec", keep=False)])


def _terms(
    hypotheses: pd.Index,
    facts: pd.DataFrame,
    mapping: pd.DataFrame,
    ontology: Ontology | None,
    notes: list[str],
) -> tuple[pd.DataFrame, sparse.csr_array]:
    classes = pd.concat(
        pd.DataFrame({"id": ec_class(hypotheses, depth), "hypothesis": range(len(hypotheses))})
        for depth in range(1, 5)
    ).drop_duplicates()
    own = _own_terms(mapping[mapping["ec"].isin(classes["id"])], ontology)
    go = classes.merge(own, left_on="id", right_on="ec")[["term", "hypothesis"]]
    names = own.drop_duplicates("term").set_index("term")["name"]
    if ontology is not None:
        if len(lacking := names.index.difference(ontology.ids)):
            notes.append(
                f"The ontology lacks {counted(len(lacking), 'term')} ({examples(lacking)})."
            )
        below, above = ontology.ancestors.nonzero()
        lineage = pd.DataFrame({"term": ontology.ids[below], "above": ontology.ids[above]})
        higher = go.merge(lineage)[["above", "hypothesis"]].rename(columns={"above": "term"})
        go, names = pd.concat([go, higher]), ontology.terms["name"].combine_first(names)
    pairs = pd.concat([classes, go.rename(columns={"term": "id"})]).drop_duplicates()
    rows, ids = pd.factorize(pairs["id"], sort=True)
    listed = (
        facts[(facts["factor"] == "name") & (facts["name"] != "")].groupby("ec")["name"].first()
    )
    names = pd.concat([names, listed.combine_first(own.groupby("ec")["name"].first())])
    terms = pd.DataFrame({"name": names, "go": own.groupby("ec")["term"].agg(" ".join)})
    terms = terms.reindex(pd.Index(ids, name="id")).fillna("")
    marks = np.ones(len(rows), bool), (rows, pairs["hypothesis"])
    return terms, sparse.csr_array(marks, (len(ids), len(hypotheses)))
