"""Rough-set rules from time courses (Lægreid et al. 2003)."""
