"""From the scores of genes taken as new to the chance that a term is among a gene's next gains."""
