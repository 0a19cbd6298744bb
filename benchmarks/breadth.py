"""Time every feature through each interface that offers it, on a small and a large input.

    python benchmarks/breadth.py SCRATCH
    python benchmarks/breadth.py SCRATCH --study mousefunc.yaml --data FOLDER --results DIR
    python benchmarks/breadth.py SCRATCH --only annotate "read GFF3"

The small study is the example. Each measurement is a new process on a terminal, imports included.

FOLDER has the reproductions' data, and DIR a finished run of the study. Without --results the large
study is run and updated too. Without --study only the small and the generated inputs are timed.
`language model` needs the extra `embeddings`. Memory is that of the largest process. "To fastest"
divides CPU time by that of the fastest interface, growth is the large input's CPU time over the
small one's, and silence is the longest time without output.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from breadth_features import FEATURES, MAKERS, Feature
from platformdirs import user_cache_path
from timing import GENEFUNC, Cost, cost_of

from genefunc.paths import BUNDLE, EXAMPLE
from genefunc.store.folders import remove

INTERFACES = {"cli": "command", "python": "Python", "snakemake": "Snakemake"}
BY_NAME = {feature.name: feature for feature in FEATURES}
IS_FINISHED = """from pathlib import Path
from genefunc.launch.prepare import is_finished
from genefunc.study.load import load_study
print(is_finished(load_study(Path({study!r})), Path('out')))"""
KEPT_CACHES = {
    "HF_HOME": os.environ.get("HF_HOME", user_cache_path() / "huggingface"),
    "MPLCONFIGDIR": user_cache_path() / "genefunc" / "matplotlib",
}
Costs = dict[tuple[str, str, str], Cost]
"""By feature, interface and size."""


class Bench:
    """A folder with the inputs of one size. What an earlier call made there is used again."""

    def __init__(self, folder: Path, maker: str, sources: list[object], **names: object) -> None:
        self.folder, self.kernels = folder, folder.parent / "kernels"
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "names.json").exists():
            script = Path(__file__).with_name(maker)
            cost_of([sys.executable, script, folder, *sources])
        self.names = json.loads((folder / "names.json").read_text()) | names

    def measure(self, feature: Feature, interface: str) -> Cost:
        """Only the first run pays for compiling: anything else that compiles is timed again."""
        if feature.name == "first run":
            remove(self.kernels)
        self._provide(feature, interface)
        compiled = set(self.kernels.rglob("*.nbc"))
        cost = self._once(feature, interface)
        if feature.name != "first run" and compiled != set(self.kernels.rglob("*.nbc")):
            first, cost = cost, self._once(feature, interface)
            print(f"  compiling took {first.cpu - cost.cpu:.1f} CPU-s", file=sys.stderr)
        for name, maker in MAKERS.items():
            if feature.cli == BY_NAME[maker].cli and not (self.folder / name).exists():
                (self.folder / "out").rename(self.folder / name)
        return cost

    def is_current(self) -> bool:
        """Whether the results are those of this code and study, so that a run has nothing to do."""
        self._provide(BY_NAME["rerun, no change"], "cli")
        self._clear(resumes=True)
        command = [sys.executable, "-c", IS_FINISHED.format(**self.names)]
        return cost_of(command, self.folder).output.strip() == "True"

    def _provide(self, feature: Feature, interface: str) -> None:
        needed = re.findall(r"\w+", getattr(feature, interface)) + ["results"] * feature.resumes
        for name, maker in MAKERS.items():
            if name in needed and not (self.folder / name).exists():
                self._once(BY_NAME[maker], "cli")
                (self.folder / "out").rename(self.folder / name)

    def _once(self, feature: Feature, interface: str) -> Cost:
        self._clear(feature.resumes)
        text = getattr(feature, interface)
        if interface == "python":
            command = [sys.executable, "-c", f"import genefunc\n{text.format(**self.names)}"]
        else:
            snakemake = [sys.executable, "-m", "snakemake", "--snakefile", BUNDLE / "Snakefile"]
            command = GENEFUNC if interface == "cli" else snakemake
            command = [*command, *(word.format(**self.names) for word in shlex.split(text))]
        # No measurement finds a reference or a vector that an earlier one has left in the cache.
        cache = {"XDG_CACHE_HOME": self.folder / "out-cache", "GENEFUNC_CACHE": "", **KEPT_CACHES}
        return cost_of(command, self.folder, NUMBA_CACHE_DIR=self.kernels, **cache)

    def _clear(self, resumes: bool) -> None:
        for path in self.folder.glob("out*"):
            remove(path)
        if resumes:
            shutil.copytree(self.folder / "results", self.folder / "out")


def measure(bench: Bench, features: list[Feature], size: str, is_whole: bool = False) -> Costs:
    costs = {}
    for feature in features:
        interfaces = [name for name in INTERFACES if getattr(feature, name)]
        if size not in feature.sizes:
            # These take many minutes, and both interfaces run the same jobs.
            interfaces = ["cli"] if is_whole and "whole" in feature.sizes else []
        elif feature.name == "rerun, no change" and not bench.is_current():
            print(f"Left out {feature.name}: the {size} results are not current.", file=sys.stderr)
            continue
        for interface in interfaces:
            cost = costs[feature.name, interface, size] = bench.measure(feature, interface)
            print(f"{feature.name}, {interface}, {size}: {cost.cpu:.2f} CPU-s", file=sys.stderr)
    return costs


def table(costs: Costs) -> str:
    """In Markdown. Ratios are of CPU time."""
    measures = ["wall s", "CPU s", "MB", "to fastest"]
    rows = [["Feature", "Interface", f"Small: {measures[0]}", *measures[1:]]]
    rows[0] += [f"Large: {measures[0]}", *measures[1:], "Growth", "Silence s"]
    rows.append(["---"] * 2 + ["--:"] * 10)
    for name in BY_NAME:
        for interface, title in INTERFACES.items():
            small, large = (costs.get((name, interface, size)) for size in ("small", "large"))
            if small or large:
                cells = [*_cells(costs, name, "small", small), *_cells(costs, name, "large", large)]
                growth = f"{large.cpu / small.cpu:.1f}" if small and large else ""
                silence = max(cost.silence for cost in (small, large) if cost)
                rows.append([name, title, *cells, growth, f"{silence:.1f}"])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(costs: Costs, name: str, size: str, cost: Cost | None) -> list[str]:
    if not cost:
        return [""] * 4
    rivals = [other.cpu for key, other in costs.items() if key[::2] == (name, size)]
    ratio = f"{cost.cpu / min(rivals):.2f}" if len(rivals) > 1 else ""
    seconds = (f"{value:.{2 if value < 1 else 1}f}" for value in (cost.wall, cost.cpu))
    return [*seconds, f"{cost.peak_mb:.0f}", ratio]


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("scratch", type=path, help="a folder of its own to work in")
    add("--study", type=path, help="the large study; its annotations are a gzipped GAF")
    add("--data", type=path, help="the folder that `genefunc reproduce` takes")
    add("--results", type=path, help="a finished run of the large study, which spares running it")
    add(
        "--only",
        nargs="+",
        default=[""],
        metavar="FEATURE",
        help="names, or their first words",
    )
    add("--sizes", nargs="+", default=["small", "large"], choices=["small", "large"])
    add("--cores", default=2, type=int)
    args = parser.parse_args()
    if bool(args.study) != bool(args.data) or (args.results and not args.study):
        parser.error("--study and --data go together, and --results needs them")
    wanted = re.compile(rf"({'|'.join(map(re.escape, args.only))})\b")
    if not (features := [feature for feature in FEATURES if wanted.match(feature.name)]):
        parser.error(f"the features are: {'; '.join(BY_NAME)}")

    costs: Costs = {}
    generated = [feature for feature in features if feature.is_generated]
    for size in args.sizes if generated else []:
        folder = args.scratch / f"generated-{size}"
        bench = Bench(folder, "breadth_generated.py", [size], cores=args.cores)
        costs |= measure(bench, generated, size)
    features = [feature for feature in features if not feature.is_generated]
    if features and "small" in args.sizes:
        bench = Bench(args.scratch / "small", "breadth_inputs.py", [EXAMPLE], cores=args.cores)
        costs |= measure(bench, features, "small")
    if features and "large" in args.sizes and args.study:
        sources, names = [args.study, args.data], {"cores": args.cores, "data": args.data}
        bench = Bench(args.scratch / "large", "breadth_inputs.py", sources, **names)
        if args.results:
            (bench.folder / "results").unlink(missing_ok=True)
            (bench.folder / "results").symlink_to(args.results)
        costs |= measure(bench, features, "large", is_whole=not args.results)
    print(table(costs))


if __name__ == "__main__":
    main()
