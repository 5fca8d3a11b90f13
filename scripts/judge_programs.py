"""Run generated programs on the real libraries, and hold sb3lint to the outcomes.

Each is made from its family and seed alone, so `--seed N --count 1 --show FAMILY` prints one again.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.generated.harness import FAMILIES, Verdict, generate, judge, listing
from tests.rules.libraries import serve
from tests.rules.programs import CURRENT

BATCH = 100


def verdicts(family: str, seeds: range) -> Iterator[Verdict]:
    with serve(sys.executable, CURRENT) as server:
        for start in range(0, len(seeds), BATCH):
            batch = seeds[start : start + BATCH]
            programs = {f"{family}-{seed}": generate(family, seed) for seed in batch}
            with TemporaryDirectory() as root:
                yield from judge(server, programs, Path(root))


def summary(family: str, judged: Sequence[Verdict]) -> str:
    crashes = [each for each in judged if each.crashed and not each.program.outside]
    found = sum(each.found for each in crashes)
    return (
        f"{family}: {len(judged)} programs, "
        f"{sum(bool(each.contradictions) for each in judged)} with a contradiction; "
        f"{sum(each.fixed for each in judged)} changed by --fix; "
        f"of {len(crashes)} that crash with nothing hidden, {found} get a sure finding "
        f"({found / max(len(crashes), 1):.1%})"
    )


def misses_by_trait(judged: Sequence[Verdict]) -> Iterator[str]:
    crashes = [each for each in judged if each.crashed and not each.program.outside]
    total = Counter(trait for each in crashes for trait in set(each.program.traits))
    missed = Counter(t for each in crashes if not each.found for t in set(each.program.traits))
    for trait in sorted(missed, key=lambda trait: -missed[trait] / total[trait]):
        yield f"{missed[trait]:5} of {total[trait]:4} missed: {trait}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=", ".join(FAMILIES))
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=2000, help="programs of each family")
    parser.add_argument("--show", action="store_true", help="print each program")
    parser.add_argument("--misses", action="store_true", help="list the crashes with no finding")
    options = parser.parse_args()
    if unknown := set(options.families) - set(FAMILIES):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")
    if options.count < 1:
        parser.error("--count must be at least 1")
    contradicted = False
    for family in options.families or FAMILIES:
        judged = []
        for each in verdicts(family, range(options.seed, options.seed + options.count)):
            judged.append(each)
            if options.show:
                print(listing(each.program))
            for contradiction in each.contradictions:
                contradicted = True
                print(f"{each.name} {each.program.traits}: {contradiction}", flush=True)
            if options.misses and each.crashed and not (each.found or each.program.outside):
                print(f"{each.name} {each.program.traits}: missed", flush=True)
        if options.misses:
            print(*misses_by_trait(judged), sep="\n")
        print(summary(family, judged))
    return int(contradicted)


if __name__ == "__main__":
    sys.exit(main())
