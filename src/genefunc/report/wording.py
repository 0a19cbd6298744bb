"""What the report and the command line say about methods and their numbers."""

from genefunc.model.traits import Traits

GUAN = "Guan et al., 2008"
MOSTAFAVI = "Mostafavi et al., 2008"
BARUTCUOGLU = "Barutcuoglu et al., 2006"
LAEGREID = "Lægreid et al., 2003"
JIANG = "Jiang et al., 2016"

REFERENCES = {
    BARUTCUOGLU: "Hierarchical multi-label prediction of gene function. Bioinformatics "
    "22(7):830-836. doi:10.1093/bioinformatics/btk048",
    GUAN: "Predicting gene function in a hierarchical context with an ensemble of classifiers. "
    "Genome Biology 9(Suppl 1):S3. doi:10.1186/gb-2008-9-s1-s3",
    JIANG: "An expanded evaluation of protein function prediction methods shows an improvement in "
    "accuracy. Genome Biology 17:184. doi:10.1186/s13059-016-1037-6",
    LAEGREID: "Predicting Gene Ontology biological process from temporal gene expression patterns.",
    MOSTAFAVI: "GeneMANIA: a real-time multiple association network integration algorithm for "
    "predicting gene function. Genome Biology 9(Suppl 1):S4. doi:10.1186/gb-2008-9-s1-s4",
}

EVIDENCE = (
    "A gene's support is what reaches it from the term's training genes in one step over each "
    "dataset's neighbour graph, with the dataset weights that label propagation fitted for this "
    "term. It shows where the supporting signal lies, and does not add up to the score."
)

CARRIED_PROBABILITY = (
    "The probability is that the gene has the term, once it is annotated in the term's aspect. It "
    "was calibrated on reference species that were hidden from the model."
)


def probability_help(method: str, traits: Traits, has_curves: bool) -> str:
    if has_curves:
        return (
            "The probability is the share of annotated training genes with such a score, for terms "
            "of this size, that have the term. It was estimated on the genes that the model was "
            "built on, so expect somewhat less."
        )
    if traits.scale == "calibrated":
        return (
            "For an unannotated gene, the probability is that the gene has the term once it is "
            "annotated. For an annotated gene, it is that the term is among those that it gains in "
            "the year from its next annotation. Both are calibrated on genes that the model had "
            "not seen."
        )
    return f"The probability is that which {method} gives. It is not calibrated."
