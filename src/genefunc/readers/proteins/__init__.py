"""Proteins and their taxa, references, and taxon constraints."""
