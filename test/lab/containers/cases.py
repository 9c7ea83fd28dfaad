"""Saves what the guests saw, as the cases that test/cli/test_containers.py replays."""

import json
import shlex
from collections import Counter
from pathlib import Path

from containers.play import Result, Said
from containers.settings import Scene, load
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


def name_of(scene: Scene) -> str:
    return f"{scene.tool} {scene.text}"


def case_of(result: Result) -> Json:
    said = result.said[0]
    facts = facts_of(said)
    pid = str(facts.get("target.pid"))
    question = said.question.replace("--pid $pid ", "").replace("$pid", pid)
    return {"scene": name_of(result.scene), "ask": shlex.split(question),
            "runtime": said.report["derived"]["container.runtime"], "works": said.works,
            "message": said.verdict.get("message"),
            "cure": None if said.works else said.report["answer"]["commands"], "facts": facts}


def read(path: Path) -> list[Json]:
    usual, *cases = map(json.loads, path.read_text().splitlines()) if path.exists() else [{}]
    return [{**case, "facts": {name: value for name, value in {**usual, **case["facts"]}.items()
                               if name not in case["without"]}} for case in cases]


def write(path: Path, cases: list[Json]) -> None:
    """The usual facts, and then each case on a line, with how its own differ."""
    usual = usual_facts([case["facts"] for case in cases])
    lines = [usual] + [{**case, "without": sorted(set(usual) - set(case["facts"])),
                        "facts": {name: value for name, value in case["facts"].items()
                                  if name not in usual or usual[name] != value}} for case in cases]
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def save(passed: list[Result]) -> None:
    """Of one guest and one file of scenes. The cases of its other scenes stay."""
    guest, file = passed[0].scene.guest, passed[0].scene.file
    path = FOLDER / f"{guest}-{file}.jsonl"
    known = {case["scene"]: case for case in [*read(path), *map(case_of, passed)]}
    names = [name_of(scene) for scene in load() if (scene.guest, scene.file) == (guest, file)]
    write(path, [known[name] for name in names if name in known])
