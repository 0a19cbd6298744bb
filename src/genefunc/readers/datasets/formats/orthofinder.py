"""OrthoFinder's Orthogroups.tsv and N0.tsv: a row for each group, a column for each species."""

import re

from genefunc.readers.datasets.entries import Pairs
from genefunc.readers.datasets.open_file import OpenFile
from genefunc.readers.datasets.pairs import resolved
from genefunc.readers.log import examples
from genefunc.readers.tables.cells import exploded, per_cell

_GROUP = re.compile(r"(OG|N\d+\.HOG)\d{7}")
_ABOUT_GROUPS = ["Orthogroup", "HOG", "OG", "Gene Tree Parent Clade"]


def recognises(data: OpenFile) -> bool:
    table = data.table
    if table.ragged or table.width < 2 or table.find("Species") == 1:
        return False
    first = table.usable[0]
    # The header may go unnoticed, since the names of species can look like those of their genes.
    is_headed = table.has_header or not _GROUP.fullmatch(table.top_row()[first])
    groups = table.sample[1:, first].tolist()
    is_listed = all(map(_GROUP.fullmatch, groups)) and len(set(groups)) == len(groups) > 0
    return is_headed and is_listed and "number" not in table.kinds[-1:]


def read(data: OpenFile) -> Pairs:
    data.take_for("OrthoFinder's orthogroups", "sequence")
    table = data.table
    table.take_header()
    group = data.given(data.file.feature) or table.usable[0]
    columns = {"gene": _own_species(data), "feature": group}
    table.note_columns(columns)
    rows = table.read(columns)
    absent = per_cell(rows["gene"], table.is_missing)
    data.log.drop_rows(absent.sum(), "the species has no gene in the orthogroup")
    return resolved(exploded(rows[~absent], "gene", table.list_pattern or ","), data)


def _own_species(data: OpenFile) -> int:
    table = data.table
    if data.file.gene is not None:
        return table.column(data.file.gene)
    others = {table.usable[0], *map(table.find, _ABOUT_GROUPS)}
    if not (species := [j for j in table.usable if j not in others]):
        raise table.too_narrow()
    genes = [re.split(r"\s*,\s*", ",".join(table.sample[:, j]))[:2000] for j in species]
    best, last = data.best_known(genes), data.best_known(genes[::-1])
    if len(species) == 1 or (best is not None and last == len(species) - 1 - best):
        return species[best or 0]
    shown = examples([table.names[j] for j in species], 8)
    raise data.unclear(
        f"the study's genes could be those of any of {shown}",
        {f"the genes of {table.names[j]}": {"gene": table.key_of(j)} for j in species},
    )
