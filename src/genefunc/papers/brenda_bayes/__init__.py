"""A Bayesian framework for integrating genomic data to aid function prediction."""
