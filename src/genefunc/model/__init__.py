"""The data model: genes, ontology, labels and datasets. It knows nothing of files."""
