"""
Holds `profdoctor -- COMMAND` against the real tools, and runs each command that it offers.
LAB_SEED and LAB_LINES draw other lines than those that the rules were mended against.
"""

import json
import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from checks.audit import CATALOGUE, vouches
from checks.play import collapse
from containers import cases
from harness import Check, Job, Lab, Sighting
from situations import words
from situations.staged import Json, Staged
from typed import generate, reality

GUESTS = ["deb12", "testing"]
SHARE, ALL = 10, 120
WRAPPERS = "setpriv|^sudo env "


def fixed_plays() -> list[tuple[str, str]]:
    lines = (Path(generate.__file__).parent / "lines.txt").read_text().splitlines()
    return [line.partition(" :: ")[::2] for line in lines if not line.startswith("#")]


def offered(here: Staged, line: str) -> str:
    """The JSON hides the program and the files, so the line to paste is read as a user would."""
    text = here.run(f"profdoctor -- {line}").output
    return text.split("\n\n")[0].splitlines()[-1].strip()


def disagreement(said: Json, works: bool, output: str) -> str:
    if said["status"] == "unknown":
        return "profdoctor could not tell"
    if (said["status"] != "blocked") != works:
        return "false alarm" if works else "FALSE ALL-CLEAR"
    if said["message"] and collapse(said["message"]) not in collapse(output):
        return f"the tool did not print: {said['message']}"
    return ""


def try_offer(here: Staged, line: str, report: Json) -> str:
    commands = report["answer"]["commands"]
    if not report["command"]["instead"] and not (commands and re.search(WRAPPERS, commands[0])):
        return ""
    if "no_such" in line and "tracefs-closed" in report["command"]["findings"]:
        return ""  # That it is missing shows only once tracefs is open.
    offer = offered(here, line)
    works, output = reality.run(here, offer)
    return "" if works else f"what it offers fails: {offer}\n{output[:400]}"


def play(here: Staged, name: str, line: str) -> Check:
    here.shell.run(reality.CLEAR)
    report = here.report(f"-- {line}")
    said = report["command"]
    works, output = reality.run(here, line)
    failure = disagreement(said, works, output)
    if failure:
        return Check(name, f"{failure}\nfindings: {said['findings']}\n{output[:400]}")
    seen = tuple(Sighting(error["tool"], finding["id"], error["message"], error["basis"])
                 for finding in report["findings"] for error in finding["errors"]
                 if error["message"] == said["message"])
    here.shell.run(reality.CLEAR)
    return Check(name, try_offer(here, line, report), seen=seen)


def play_all(lab: Lab, guest: str, plays: list[tuple[str, str]]) -> Iterator[Check]:
    with lab.boot(guest) as shell:
        for situation, group in groupby(plays, key=lambda pair: pair[0]):
            with Staged(shell, words.parse(situation)) as here:
                for _, line in group:
                    yield play(here, f"{guest} {situation} :: {line}", line)


def claims() -> list[Json]:
    files = [json.loads(path.read_text()) for path in sorted(CATALOGUE.rglob("*.json"))]
    return [{"modes": [mode["name"] for mode in file.get("modes", [])], **message}
            for file in files for message in file.get("messages", [])
            if message["basis"] == "run" and "request.typed" in message.get("when", {})
            and not message.get("unquoted")]


def play_fixed(lab: Lab) -> Iterator[Check]:
    seen: set[Sighting] = set()
    for guest in GUESTS:
        for check in play_all(lab, guest, fixed_plays()):
            seen.update(check.seen)
            yield check
    in_containers = {case["message"] for path in cases.FOLDER.glob("*.jsonl")
                     for case in cases.read(path)}
    unseen = [f"{message['rules']}: {message['text']}" for message in claims()
              if message["text"] not in in_containers
              and not any(vouches(sighting, message) for sighting in seen)]
    yield Check("every message that is claimed for a command was seen", "\n".join(unseen))


def jobs(lab: Lab, everything: bool) -> list[Job]:
    seed = os.environ.get("LAB_SEED")
    count = int(os.environ.get("LAB_LINES", ALL if everything else SHARE))
    drawn: list[Job] = [partial(play_all, lab, guest, generate.plays(f"{guest}{seed or 1}", count))
                        for guest in GUESTS]
    return drawn if seed else [partial(play_fixed, lab), *drawn]
