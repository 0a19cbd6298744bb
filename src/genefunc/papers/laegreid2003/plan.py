"""The cross-validations of the fibroblast data, and the figures."""

from pathlib import Path

from genefunc.jobs.listing import JobList
from genefunc.papers.catalogue import Paper
from genefunc.papers.laegreid2003.stages import draw, validate
from genefunc.papers.laegreid2003.supplement import read_supplement


def plan_paper(paper: Paper, out: Path) -> JobList:
    jobs = JobList()
    data = jobs.snapshot("fibroblast", read_supplement(paper.data))
    validations = [
        jobs.add(
            "experiment",
            validate,
            f"Cross-validate the {learner}",
            {"data": data},
            {"learner": learner},
            label=learner,
            seconds=40,
        )
        for learner in ("rules", "forest")
    ]
    jobs.parts["figures"] = jobs.add(
        "figures",
        draw,
        "Draw the figures of Lægreid et al. (2003)",
        {"data": data, "validations": validations},
        {"published": paper.published},
        seconds=8,
    )
    return jobs
