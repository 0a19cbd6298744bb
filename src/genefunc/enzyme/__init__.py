"""Bayesian evidence for an enzyme's function, from counts in BRENDA or ENZYME."""
