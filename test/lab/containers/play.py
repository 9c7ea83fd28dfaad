"""Plays one scene: predicts, runs the tool, follows the answer, and runs the tool again."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from checks.oracles import ORACLES
from checks.play import collapse
from containers import answers
from containers.settings import RUNTIMES, Scene, Setting
from containers.stage import NotStarted, Stage, without_pid
from situations.staged import Disagreement, Json


class Fault(Disagreement):
    """One of the kinds that the figures count."""

    def __init__(self, kind: str, text: str) -> None:
        super().__init__(f"{kind}: {text}")
        self.kind = kind


@dataclass(frozen=True)
class Said:
    question: str
    report: Json
    verdict: Json

    @property
    def works(self) -> bool:
        return self.verdict["status"] in ("ok", "degraded")

    @property
    def causes(self) -> list[str]:
        return [finding["cause"] for finding in self.report["findings"]
                if finding["id"] in self.verdict["findings"]]


@dataclass
class Result:
    scene: Scene
    ending: str = ""  # for the figures
    failure: str = ""
    said: list[Said] = field(default_factory=list)


def questions(scene: Scene) -> list[str]:
    """As typed, and by the mode's name where it has one."""
    oracle = scene.oracle
    pid = "--pid $pid " if "$pid" in oracle.command else ""
    typed, named = f"-- {oracle.command}", pid + oracle.question.strip()
    return {"--": [typed], "--need": [named], "--tool": [typed, named]}[oracle.option]


def predict(stage: Stage, scene: Scene, setting: Setting, question: str) -> Said:
    status, report = stage.ask(setting, scene.oracle, question)
    verdict = report["command"] if question.startswith("-- ") else scene.oracle.verdict(report)
    if status != {"blocked": 1, "unknown": 3}.get(verdict["status"], 0):
        raise Disagreement(f"profdoctor said {verdict['status']} but exited {status}")
    return Said(question, report, verdict)


def check_prediction(stage: Stage, scene: Scene, setting: Setting, said: Said) -> None:
    real = stage.observe(setting, scene.oracle)
    seen = (f"\nasked: {said.question}\nfindings: {said.verdict['findings']}\n"
            f"the tool printed:\n{real.output.strip()[:700]}")
    named = said.report["derived"].get("container.runtime")
    if named != RUNTIMES[setting.place.runtime].named:
        raise Fault("wrong runtime", str(named))
    if said.verdict["status"] == "unknown":
        raise Fault("undetermined", f"for want of {said.verdict.get('missing')}{seen}")
    if said.works != real.works:
        raise Fault("false all-clear" if said.works else "false alarm", seen)
    message = without_pid(said.verdict.get("message") or "", said.report["facts"].get("target.pid"))
    if collapse(message) not in collapse(real.output):
        raise Fault("wrong message", said.verdict["message"] + seen)


def check_answer(stage: Stage, scene: Scene, said: Said) -> str:
    lines = said.report["answer"]["commands"]
    if scene.by_hand in said.causes and all(" ausearch " in f" {line}" for line in lines):
        return "blocked, and no command can cure it"
    offers_perf = scene.oracle.program != "perf" and " ".join(lines).startswith("perf record ")
    if scene.by_hand in said.causes and offers_perf:
        line = without_pid(lines[0], said.report["facts"].get("target.pid"))
        offered = replace(ORACLES["perf-record-attach"], command=f"{line} -F 250 -- sleep 0.4")
        if stage.observe(scene.setting, offered).works:
            return "cured by another command"
    told = f"{lines}\nasked: {said.question}\nfindings: {said.verdict['findings']}"
    if not lines:
        raise Fault("no command to paste", told)
    try:
        fixed, oracle = answers.follow(scene.setting, scene.oracle, said.report)
        real = stage.observe(fixed, oracle)
    except Disagreement as error:
        raise Fault("failed fix", f"{told}\n{error}") from error
    if not real.works:
        raise Fault("failed fix", f"{told}\nthe tool then printed:\n{real.output.strip()[:700]}")
    if oracle != scene.oracle:
        return "cured by another command"
    check_prediction(stage, scene, fixed, predict(stage, scene, fixed, said.question))
    for how, setting in answers.narrower(scene.setting, fixed):
        with suppress(NotStarted):
            if stage.observe(setting, oracle).works:
                raise Fault("fix too wide", f"it also works {how}: {told}")
    if any("--privileged" in line for line in lines):
        raise Fault("fix too wide", told)
    return "cured by the answer"


def predict_all(stage: Stage, scene: Scene) -> Result:
    """The first half, which the scenes of one setting share a container for."""
    result = Result(scene, "works")
    try:
        result.said = [predict(stage, scene, scene.setting, asked) for asked in questions(scene)]
        for said in result.said:
            check_prediction(stage, scene, scene.setting, said)
    except Disagreement as error:
        fail(result, error)
    return result


def cure(stage: Stage, result: Result) -> None:
    tried = []
    try:
        for said in [] if result.failure else result.said:
            if not said.works and said.report["answer"]["commands"] not in tried:
                tried.append(said.report["answer"]["commands"])
                result.ending = check_answer(stage, result.scene, said)
    except Disagreement as error:
        fail(result, error)


def fail(result: Result, error: Disagreement) -> None:
    result.ending = error.kind if isinstance(error, Fault) else "not played to the end"
    result.failure = str(error)
