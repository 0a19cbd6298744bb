"""The fitted models of `stacked` as stored folders, which any later job or query can load."""
