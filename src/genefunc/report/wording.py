"""What the report and the command line say about methods and their numbers."""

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

STACKED = (
    "Each dataset was turned into similarities between genes, and these were summed with learned "
    "weights for a kernel ridge regression on the annotated genes. Small neural nets, shared by "
    "all terms, combined its scores with each gene's similarity to the term's genes in each "
    "dataset, and with the scores of related terms. Up to here, a gene was scored without its own "
    "annotations. Further neural nets then joined the scores with the gene's other annotations. "
    "They were trained and calibrated by hiding part of the annotations, the latest where dates "
    "allowed, and predicting what each gene gained. No term scored higher than a broader one."
)

SET_NAMES = {
    "held_out": "held-out genes",
    "cross_validation": "cross-validated genes",
    "training": "all training genes",
    "novel": "later annotations",
    "least_studied": "the least studied genes",
    "experimental": "experimental annotations",
    "no_paralog": "genes with no close paralog",
}
