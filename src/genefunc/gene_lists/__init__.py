"""A user's own list of genes, taken as a new term."""
