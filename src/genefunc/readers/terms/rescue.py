"""Find the gene of a row whose ID the study does not know, by the row's symbol or synonyms."""

import numpy as np
import pandas as pd

from genefunc.readers.genes.faults import UNKNOWN
from genefunc.readers.genes.identifiers import PROTEIN, kinds_of
from genefunc.readers.genes.letter_case import FLY, are_accessions, have_initial_twins
from genefunc.readers.genes.names import Names, Rank
from genefunc.readers.log import FileLog
from genefunc.readers.tables.cells import either, exploded, per_cell, rewritten

_STRAINS = [{"4932", "559292"}, {"83333", "511145"}]
"""Databases give yeast, and E. coli K-12, either of two taxa."""
_OWN_SHARE = 0.1
"""A kind of ID is the study's own if this share of its genes have one. `B3GAT1` is no accession."""


def rescued_genes(rows: pd.DataFrame, names: Names, log: FileLog) -> pd.Series:
    """The column `gene`, with the study's ID where only `symbol` or `synonyms` leads to it.

    An absent ID of the study's own kind stays absent: the gene with its name has another ID, and
    so is another gene.
    """
    if "symbol" not in rows:
        return rows["gene"]
    ids = rows["gene"].cat.remove_unused_categories()
    genes, ranks, _ = names.look_up(ids.cat.categories)
    if not (unknown := (genes == UNKNOWN)[ids.cat.codes]).any():
        return ids
    is_own, taxon = _of_the_species(rows, unknown, names, log)
    open_rows = unknown & is_own & ~_of_own_kind(ids, ranks, names)
    if not open_rows.any():
        return ids
    found, symbols = open_rows.copy(), rows["symbol"][open_rows].cat.remove_unused_categories()
    found[open_rows] = _are_sure(symbols, rows["symbol"].cat.categories, taxon, names)
    ids = _replaced(ids, found, rows["symbol"], "by the symbol beside an unknown ID", names, log)
    if "synonyms" not in rows or not (rest := open_rows & ~found).any():
        return ids
    sole = _sole_ids(rows["synonyms"][rest], names)
    if not (found := rest & rows["synonyms"].isin(sole).to_numpy()).any():
        return ids
    synonyms = rewritten(rows["synonyms"], lambda text: sole.get(text, ""))
    return _replaced(ids, found, synonyms, "by an ID among the synonyms", names, log)


def _of_the_species(
    rows: pd.DataFrame, unknown: np.ndarray, names: Names, log: FileLog
) -> tuple[np.ndarray, str]:
    """Marks the rows of the study's taxon, since another's genes may have the same symbols."""
    if "taxon" not in rows:
        return np.ones(len(rows), bool), ""
    counts = rows["taxon"][unknown if unknown.all() else ~unknown].value_counts().sort_index()
    usual = counts.idxmax()
    taxon = names.taxon if names.taxon and usual.isdigit() else usual
    alike = next((strains for strains in _STRAINS if taxon in strains), {taxon})
    own = per_cell(rows["taxon"], alike.__contains__)
    if not own.any() and unknown.all():
        raise log.error(f"is about the taxon {usual}, but the gene table is about {taxon}")
    return own, taxon


def _of_own_kind(ids: pd.Series, ranks: np.ndarray, names: Names) -> np.ndarray:
    """Marks the IDs of a kind of which the gene table gives each gene one."""
    kinds = kinds_of(ids.cat.categories)
    shares = kinds_of(names.ids[:: 1 + len(names.ids) // 1000]).value_counts(normalize=True)
    # A gene has many proteins, of which a table's cross-references name few.
    listed = kinds[ranks <= Rank.CROSS_REFERENCE]
    own = {*shares.index[shares >= _OWN_SHARE], *listed[listed != PROTEIN].unique()}
    return kinds.isin(own)[ids.cat.codes]


def _are_sure(symbols: pd.Series, in_file: pd.Index, taxon: str, names: Names) -> np.ndarray:
    """Marks the known symbols, but not those that match in another case where case may matter."""
    texts = symbols.cat.categories
    _, ranks, recased = names.look_up(texts)
    doubted = recased & ~are_accessions(texts)
    if taxon != FLY:
        doubted[doubted] = have_initial_twins(texts[doubted], in_file)
    return ((ranks <= Rank.MAPPED) & ~doubted)[symbols.cat.codes]


def _sole_ids(synonyms: pd.Series, names: Names) -> dict[str, str]:
    """For each list of synonyms that holds the ID of exactly one gene, that ID."""
    cells = synonyms.drop_duplicates().cat.remove_unused_categories()
    listed = exploded(pd.DataFrame({"synonyms": cells.array, "name": cells.array}), "name", r"\|")
    listed["gene"] = names.genes_of(listed["name"], Rank.CROSS_REFERENCE)
    listed = listed[(listed["gene"] >= 0) & ~per_cell(listed["name"], str.isdigit)]
    sole = listed.drop_duplicates(["synonyms", "gene"]).drop_duplicates("synonyms", keep=False)
    return dict(zip(sole["synonyms"].tolist(), sole["name"].tolist(), strict=True))


def _replaced(
    ids: pd.Series, marked: np.ndarray, other: pd.Series, how: str, names: Names, log: FileLog
) -> pd.Series:
    """Put the genes of the `other` names in the marked rows, and list these for audit."""
    if not marked.any():
        return ids
    other = other.where(marked, other[marked].iloc[0]).cat.remove_unused_categories()
    pairs = pd.DataFrame({"item": ids.array[marked], "name": other.array[marked]})
    pairs = pairs.groupby(["item", "name"], observed=True).size().reset_index(name="rows")
    genes = names.look_up(pairs["name"].tolist())[0]
    pairs = pairs[genes >= 0].assign(gene=names.ids[genes[genes >= 0]])
    log.rescue(pairs, how)
    own = dict(zip(pairs["name"].tolist(), pairs["gene"].tolist(), strict=True))
    return either(marked, rewritten(other, lambda name: own.get(name, name)), ids)
