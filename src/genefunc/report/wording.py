"""What the report and the command line say about methods and their numbers."""

from genefunc.evaluation.methods import CALIBRATED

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

METHODS = {
    "stacked": "one cross-fitted model for all terms, over the scores of several learners",
    "ensemble": "for each term, the best by out-of-bag AUC of a bagged SVM, its hierarchical "
    f"corrections and a naive Bayes combination of per-dataset SVMs ({GUAN})",
    "propagation": f"label propagation on a weighted sum of neighbour graphs ({MOSTAFAVI})",
    "logistic": "logistic regression on all datasets side by side",
    "hier_bfs": f"SVM scores corrected by a Bayes net over a term's descendants ({GUAN})",
    "hier_mb": f"SVM scores corrected by a Bayes net over a term's Markov blanket ({GUAN})",
    "hier_net": f"SVM scores corrected by one Bayes net over a whole aspect ({BARUTCUOGLU})",
    "hier_map": f"the most probable labelling under one Bayes net per aspect ({BARUTCUOGLU})",
    "rules": f"votes of rules on the shapes of time courses ({LAEGREID})",
    "svm": f"a bagged linear SVM on all datasets side by side ({BARUTCUOGLU}; {GUAN})",
    "naive_bayes": f"a naive Bayes combination of per-dataset SVMs ({GUAN})",
    "degree": "a gene's number of network links, the same for every term",
    "prior": "a term's frequency, the same for every gene",
}

EVIDENCE = (
    "A gene's support is what reaches it from the term's training genes in one step over each "
    "dataset's neighbour graph, with the dataset weights that label propagation fitted for this "
    "term. It shows where the supporting signal lies, and does not add up to the score."
)


def probability_help(method: str, has_curves: bool) -> str:
    if has_curves:
        return (
            "The probability is the share of annotated training genes with such a score, for terms "
            "of this size, that have the term. It was estimated on the genes that the model was "
            "built on, so expect somewhat less."
        )
    if method in CALIBRATED:
        return (
            "For an unannotated gene, the probability is that the gene has the term once it is "
            "annotated. For an annotated gene, it is that the term is among those that it gains in "
            "the year from its next annotation. Both are calibrated on genes that the model had "
            "not seen."
        )
    return f"The probability is that which {method} gives. It is not calibrated."
