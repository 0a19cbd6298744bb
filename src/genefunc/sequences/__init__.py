"""From protein sequences, and labels of other species, to probabilities."""
