"""BioGRID's tab2 and tab3, which have a row for each piece of evidence."""

from genefunc.readers.datasets.edges import refuse_bounds, resolved_edges, weighted, within_species
from genefunc.readers.datasets.entries import Edges
from genefunc.readers.datasets.open_file import OpenFile

_IDS = ["Entrez Gene", "Systematic Name", "Official Symbol", "SWISS-PROT Accessions"]


def recognises(data: OpenFile) -> bool:
    names = "Experimental System", "Official Symbol Interactor A"
    return all(data.table.find(name) is not None for name in names)


def read(data: OpenFile) -> Edges:
    data.take_for("BioGRID", "interactions")
    table, file = data.table, data.file
    ends = [table.column(given) for given in (file.gene, file.feature) if given is not None]
    gene, partner = ends if len(ends) == 2 else _best_known_ids(data)
    kind = table.column(file.type or "Experimental System Type")
    columns = {"gene": gene, "partner": partner, "type": kind}
    table.note_columns(columns)
    organism = "Organism ID" if table.find("Organism ID Interactor A") is not None else "Organism"
    taxa = {end: table.column(f"{organism} Interactor {end}") for end in "AB"}
    weight = {"weight": table.column(file.value)} if file.value else {}
    rows = within_species(table.read(columns | taxa | weight, needed=max(taxa.values()) + 1), data)
    edges = resolved_edges(rows, data)
    if not weight:
        refuse_bounds(data)
        return edges
    return weighted(edges, table.numbers(rows["weight"], weight["weight"]), file, data.log)


def _best_known_ids(data: OpenFile) -> list[int]:
    table = data.table
    kinds = [kind for kind in _IDS if table.find(f"{kind} Interactor A") is not None] or _IDS
    choices = [[table.column(f"{kind} Interactor {end}") for end in "AB"] for kind in kinds]
    if (given := data.given(data.file.gene)) is not None:
        choices = [ends for ends in choices if ends[0] == given] or choices
    return choices[data.best_known([table.sample[:, ends].ravel() for ends in choices]) or 0]
