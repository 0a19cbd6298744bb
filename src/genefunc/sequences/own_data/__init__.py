"""What a new genome's own datasets, and other tools, add to what its homologs suggest."""
