"""The relevance vector machine, and its ensembles for many examples with missing values."""
