"""The largest inputs that are read. Each lies well above what a genome's data needs."""

FILE_BYTES = 5 * 10**9
TEXT_CHARACTERS = 10**10
LINES = 200 * 10**6
LINE_CHARACTERS = 10**7
IDLE_LINES = 10**7
"""Blank lines and comments."""
IDLE_BYTES = 500 * 10**6
ROWS = 50 * 10**6
COLUMNS = 100_000
CELLS = 2 * 10**9
SURPLUS_CELLS = 200 * 10**6
MATRIX_VALUES = 400 * 10**6
WORKBOOK_CELLS = 20 * 10**6
WORKBOOK_BYTES = 10**9
GENES = 300_000
TERMS = 500_000
PROTEINS = 2_000_000
PROTEIN_LENGTH = 100_000
RESIDUES = 10**9
GENE_LIST_BYTES = 20 * 10**6
SLIM_TERMS = 5_000
SLIM_LINES = 300_000
DATABASE_BYTES = 10**9
"""An ontology or a database of enzymes as text, unpacked."""
DATABASE_LINES = 30 * 10**6
USED_LINES = 5 * 10**6
"""The lines of such a file whose content is kept."""
ENTRY_LINES = 100_000
"""Those of them in one stanza or record."""
JSON_CHARACTERS = 2 * 10**9
