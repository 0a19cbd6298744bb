"""What is particular to the Gene Ontology: its aspects, relations and evidence codes."""

ASPECTS = {"F": "molecular_function", "P": "biological_process", "C": "cellular_component"}
PLAIN_RELATIONS = {"F": "enables", "P": "involved_in", "C": "located_in"}
"""What a blank qualifier means in each aspect."""
EXPERIMENTAL = {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"}
PROTEIN_BINDING = "GO:0005515"
"""It says nothing without a partner, so it counts among the terms not to annotate to."""
COMPLEX = "GO:0032991"
COMPLEXES = "complexes"
"""The name under which the kinds of `COMPLEX` are kept among the ontology's subsets."""
