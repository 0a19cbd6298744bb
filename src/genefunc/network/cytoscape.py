"""The network as GraphML, which Cytoscape, igraph and NetworkX open."""

import re
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pandas as pd

_OPENING = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="name" for="node" attr.name="name" attr.type="string"/>
<key id="gene" for="node" attr.name="gene" attr.type="string"/>
<key id="probability" for="edge" attr.name="probability" attr.type="double"/>
<key id="shares_pathway" for="edge" attr.name="shares_pathway" attr.type="boolean"/>
<graph id="network" edgedefault="undirected">
"""
_NOT_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def write_graphml(path: Path, edges: pd.DataFrame, symbols: pd.Series) -> None:
    """`symbols` is indexed by gene ID. Cytoscape labels a node with its `name`."""
    linked = symbols[symbols.index.isin(edges["source"]) | symbols.index.isin(edges["target"])]
    ids = {gene: quoteattr(_NOT_XML.sub(" ", gene)) for gene in linked.index}
    columns = (
        edges[name].tolist() for name in ("source", "target", "probability", "shares_pathway")
    )
    with path.open("w", encoding="utf-8") as file:
        file.write(_OPENING)
        file.writelines(
            f"<node id={ids[gene]}>{_data('name', symbol or gene)}{_data('gene', gene)}</node>\n"
            for gene, symbol in linked.items()
        )
        file.writelines(
            f"<edge source={ids[source]} target={ids[target]}>"
            f'<data key="probability">{probability:.4g}</data>'
            f'<data key="shares_pathway">{"true" if known else "false"}</data></edge>\n'
            for source, target, probability, known in zip(*columns, strict=True)
        )
        file.write("</graph>\n</graphml>\n")


def _data(key: str, text: str) -> str:
    return f'<data key="{key}">{escape(_NOT_XML.sub(" ", text))}</data>'
