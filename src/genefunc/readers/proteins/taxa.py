"""The taxon of each protein, and the lineages that jobs are given in place of NCBI's tree."""

from collections.abc import Iterable

import pandas as pd

from genefunc.errors import InputError
from genefunc.readers.log import FileLog, counted, examples
from genefunc.sequences.taxonomy import (
    UnknownTaxonError,
    describe,
    find_taxon,
    lineage,
    name_of,
    successor,
)


def read_taxon(given: int | str | None, key: str) -> int:
    """The number of the taxon under a key of the study, or 0 if there is none."""
    try:
        return 0 if given is None else find_taxon(given)
    except UnknownTaxonError as error:
        raise InputError(key, str(error)) from None


def taxa_of(proteins: pd.DataFrame, default: int, log: FileLog) -> pd.Series:
    """By each protein's `number`, else the default, else by its `species`; 0 if nothing tells."""
    pairs = list(zip(proteins["number"].tolist(), proteins["species"].tolist(), strict=True))
    chosen = {pair: _taxon(int(pair[0] or 0), pair[1], default) for pair in set(pairs)}
    taxa = pd.Series([chosen[pair] for pair in pairs], proteins.index, int)
    numbers = proteins["number"].replace("", "0").astype(int)
    if (moved := (numbers > 0) & (numbers != taxa)).any():
        changes = (
            f"{a} as {b}" for a, b in sorted({*zip(numbers[moved], taxa[moved], strict=True)})
        )
        log.note(f"Replaced taxa that NCBI has merged or added lately ({examples(changes)}).")
    unplaced = taxa[~taxa.map(lineage).astype(bool)]
    if len(unplaced):
        strange = sorted(set(unplaced) - {0})
        cause = f", since NCBI's tree lacks {examples(map(str, strange))}" if strange else ""
        tell = log.warn if len(unplaced) > len(taxa) / 100 else log.note
        tell(f"The lineage of {counted(len(unplaced), 'protein')} is unknown{cause}; see `taxon`.")
    if default:
        _warn_of_other_taxa(chosen, pairs, default, log)
    common = taxa.value_counts().index
    log.source.summary += (
        f", {describe(common[0])}"
        if len(common) == 1 and lineage(common[0])
        else f", {len(common):,} taxa" * (len(common) > 1)
    )
    return taxa


def _taxon(number: int, species: str, default: int) -> int:
    if lineage(number):
        return number
    return (successor(species) or default or number) if number else default or successor(species)


def _warn_of_other_taxa(
    chosen: dict[tuple[str, str], int], pairs: list[tuple[str, str]], given: int, log: FileLog
) -> None:
    number, species = usual = pd.Series(pairs).mode()[0]
    stated = chosen[usual] if number else successor(species)
    if stated and given not in lineage(stated) and stated not in lineage(given):
        used = "Its `OX=` is used" if number else "The latter is used"
        log.warn(f"Most headers name {name_of(stated)}, and `taxon` {name_of(given)}. {used}.")


def within(taxa: pd.Series, groups: Iterable[int]) -> pd.Series:
    """Marks the taxa that are one of the groups, or below one."""
    wanted = set(groups)
    return taxa.isin([taxon for taxon in taxa.unique().tolist() if wanted & lineage(taxon).keys()])


def species_of(taxon: int) -> int:
    """The species of a strain; any other taxon itself."""
    return next((node for node, rank in lineage(taxon).items() if rank == "species"), taxon)


def common_ancestor(taxa: Iterable[int]) -> int:
    first, *others = filter(None, map(lineage, taxa))
    return [node for node in first if all(node in other for other in others)][-1]


def lineage_table(taxa: Iterable[int]) -> pd.DataFrame:
    """Each `taxon` with each `ancestor` and its `rank`, from the root down."""
    rows = [(taxon, *node) for taxon in sorted(set(taxa)) for node in lineage(taxon).items()]
    columns = {"taxon": int, "ancestor": int, "rank": str}
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)
