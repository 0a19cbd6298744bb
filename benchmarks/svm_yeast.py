"""`svm_speed` on yeast expression with hundreds of columns.

python benchmarks/svm_yeast.py OBO GAF EXPRESSION.pcl [MORE.pcl ...]
"""

from pathlib import Path

import svm_speed

from genefunc.study.load import parse_study

if __name__ == "__main__":
    arguments = svm_speed.parser(__doc__)
    arguments.add_argument("ontology")
    arguments.add_argument("annotations")
    arguments.add_argument("expression", nargs="+")
    given = arguments.parse_args()
    study = {
        "ontology": given.ontology,
        "annotations": given.annotations,
        "terms": {"min_genes": 3, "max_genes": 300},
        "datasets": {
            Path(path).name.partition(".")[0]: {"kind": "matrix", "path": path}
            for path in given.expression
        },
    }
    svm_speed.main(parse_study(study, Path.cwd()), given)
