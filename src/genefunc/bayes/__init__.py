"""Bayes nets over the ontology, and naive Bayes over datasets."""
