"""Saves what the guests saw, as the cases that test/cli/test_containers.py replays."""

import json
import shlex
from collections import Counter
from pathlib import Path

from containers.play import Result, Said
from situations.staged import Json

FOLDER = Path(__file__).resolve().parents[2] / "cli" / "samples" / "containers"
# They change with every run, and no verdict here rests on them.
TICKING = ("timing.", "os.uptime", "request.output_free")


def facts_of(said: Said) -> Json:
    return {name: value for name, value in said.report["facts"].items()
            if not name.startswith(TICKING)}


def usual_facts(everything: list[Json]) -> Json:
    """Each fact that most reports share, which the cases then need not repeat."""
    counts = Counter((name, json.dumps(value)) for facts in everything
                     for name, value in facts.items())
    return {name: json.loads(value) for (name, value), count in sorted(counts.items())
            if 2 * count > len(everything)}


def case_of(result: Result, said: Said, usual: Json) -> Json:
    facts = facts_of(said)
    pid = str(facts.get("target.pid"))
    question = said.question.replace("--pid $pid ", "").replace("$pid", pid)
    return {"scene": f"{result.scene.tool} {result.scene.text}", "ask": shlex.split(question),
            "runtime": said.report["derived"]["container.runtime"], "works": said.works,
            "message": said.verdict.get("message"),
            "cure": None if said.works else said.report["answer"]["commands"],
            "facts": {name: value for name, value in facts.items()
                      if name not in usual or usual[name] != value},
            "without": sorted(set(usual) - set(facts))}


def save(results: list[Result]) -> None:
    """Those of one guest and one file of scenes: the usual facts, and then a case on each line."""
    usual = usual_facts([facts_of(result.said[0]) for result in results])
    lines = [usual, *(case_of(result, result.said[0], usual) for result in results)]
    scene = results[0].scene
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / f"{scene.guest}-{scene.file}.jsonl").write_text(
        "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
