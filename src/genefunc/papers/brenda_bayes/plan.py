"""Cross-validations on ENZYME, and on BRENDA if it is there; then the figures."""

from pathlib import Path

from genefunc.enzyme.build import mapped_facts
from genefunc.jobs.listing import JobList
from genefunc.papers.brenda_bayes.stages import draw, validate
from genefunc.papers.catalogue import Paper
from genefunc.readers.enzymes.databases import read_ec2go
from genefunc.readers.tables.plain import open_log

SOURCES = {"ENZYME": "enzyme_2001-10.dat.gz", "BRENDA": "brenda_download.txt"}


def plan_paper(paper: Paper, out: Path) -> JobList:
    jobs, folder = JobList(), paper.data / "enzyme"
    mapping = read_ec2go(open_log(folder / "ec2go_2020-10-09.txt.gz"))
    data = {
        name: jobs.snapshot(
            name, {"facts": mapped_facts(folder / file, mapping)[0], "ec2go": mapping}
        )
        for name, file in SOURCES.items()
        if (folder / file).exists()
    }
    validations = [
        jobs.add(
            "experiment",
            validate,
            f"Cross-validate on {name}, with hypotheses of level {level}",
            {"data": data[name]},
            {"source": name, "level": level},
            label=name,
            seconds=10 if level == 3 else 30,
            memory_mb=400,
        )
        for name, level in [("ENZYME", 3), ("ENZYME", 4), ("BRENDA", 3)]
        if name in data
    ]
    jobs.parts["figures"] = jobs.add(
        "figures",
        draw,
        "Draw the worked example and the accuracy",
        {"data": data["ENZYME"], "validations": validations},
        {"published": paper.published},
        seconds=8,
    )
    return jobs
