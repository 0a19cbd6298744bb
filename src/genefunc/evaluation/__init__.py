"""Measures of accuracy, on any genes-by-terms score table."""
