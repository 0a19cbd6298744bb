"""Reproductions of published figures, a package for each paper.

A paper's `plan.plan_paper(paper, out)` returns its jobs. The folder that it sets as the part
`figures` holds `comparison.tsv` and `figures/`, which are published.
"""
