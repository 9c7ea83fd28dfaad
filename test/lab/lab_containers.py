"""Holds profdoctor's advice for containers against real runtimes, in emulated guests."""

import argparse
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path

from containers import cases, play, settings
from containers.play import Result
from containers.settings import Scene
from containers.stage import Stage
from harness import Check, Job, Lab
from lab import run_job


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", default="", metavar="REGEX",
                        help="only the scenes whose text, guest first and file last, matches")
    parser.add_argument("--save", action="store_true",
                        help="keep each play that passes as a case for test/cli")
    parser.add_argument("--build", type=Path, default=Path("build"), help="make's BUILD folder")
    parser.add_argument("--cache", type=Path, default=Path("build/lab"), help="for the images")
    parser.add_argument("--jobs", type=int, default=2, help="guests to run at a time")
    return parser.parse_args()


def play_run(lab: Lab, run: list[Scene], results: list[Result], saves: bool) -> Iterator[Check]:
    passed = []
    with lab.boot(run[0].guest) as shell:
        stage = Stage(shell)
        for _, alike in groupby(run, key=lambda scene: scene.setting):
            for result in [play.predict_all(stage, scene) for scene in alike]:
                play.cure(stage, result)
                results.append(result)
                yield Check(f"{result.scene}  ({result.ending})", result.failure)
                passed += [] if result.failure else [result]
    if saves and passed:
        cases.save(passed)


def split(scenes: list[Scene]) -> list[list[Scene]]:
    """A boot for each guest and file, the longest first."""
    runs: dict[tuple[str, str], list[Scene]] = {}
    for scene in scenes:
        runs.setdefault((scene.guest, scene.file), []).append(scene)
    return sorted(runs.values(), key=len, reverse=True)


def print_figures(results: list[Result], seconds: float) -> None:
    scenes = {(result.scene.tool, result.scene.text) for result in results}
    print(f"\n{len(scenes)} scenes, played {len(results)} times in {seconds:.0f} s")
    for ending, count in Counter(result.ending for result in results).most_common():
        print(f"{count:5}  {ending}")


def main() -> int:
    arguments, start = parse_arguments(), time.monotonic()
    lab = Lab(arguments.build.resolve(), arguments.cache.resolve(), ["x86_64"])
    scenes = [scene for scene in settings.load()
              if re.search(arguments.scenes, f"{scene}  ({scene.file})")]
    if not scenes:
        raise SystemExit(f"lab: no scene matches {arguments.scenes}")
    results: list[Result] = []
    jobs: list[tuple[str, Job]] = [
        (run[0].guest, partial(play_run, lab, run, results, arguments.save))
        for run in split(scenes)]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        checks = [check for done in pool.map(lambda job: run_job(*job), jobs) for check in done]
    print_figures(results, time.monotonic() - start)
    failed = sum(bool(check.failure or check.skipped) for check in checks)
    print(f"{len(checks) - failed} passed, {failed} failed or could not be played")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
