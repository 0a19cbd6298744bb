"""What the Snakefile calls, on the submitting machine and on compute nodes."""
