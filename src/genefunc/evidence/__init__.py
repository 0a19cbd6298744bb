"""Why a gene is predicted for a term: what each source did to its score, and who voted."""
