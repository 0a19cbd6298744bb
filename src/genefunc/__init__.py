"""Predict Gene Ontology functions for every gene of a genome from mixed data."""
