"""The real tools: how each is run, and how to tell that it gave data of the kind asked for."""

import re
from dataclasses import dataclass

import tables
from situations.staged import Json


@dataclass(frozen=True)
class Oracle:
    command: str
    data: str  # a pattern that only output with data matches
    option: str = "--tool"  # how profdoctor is asked the same question; or --need, or --
    subject: str = ""  # the mode or collection, if it is not the oracle's own name
    arguments: str = ""  # what else profdoctor is told, such as --program
    reader: str = ""  # a second command, which shows what the first one recorded
    lines: int = 0  # for a tool that never ends by itself: stop it after so many lines

    @property
    def program(self) -> str:
        return self.command.split()[0]

    @property
    def question(self) -> str:
        """The end of profdoctor's command line."""
        asked = self.command if self.option == "--" else self.subject
        return f"{self.arguments} {self.option} {asked}"

    def verdict(self, report: Json) -> Json:
        if self.option == "--":
            return dict(report["command"])
        return dict(report["tools" if self.option == "--tool" else "collections"][self.subject])

    def script(self, runner: str, leftovers: str = "/run/work/* /run/work/.[a-z]*") -> str:
        """The shell text that runs the tool through `runner`, which sets its credentials."""
        text = f"{runner} {self.command}"
        if self.lines:
            # A tool that seccomp kills can leave a child behind, which would hold the pipe open.
            text = f"{{ setsid {text} & wait $!; kill -9 -$! 2>&-; }} 2>&1 | head -n {self.lines}"
        if self.reader:
            text += f" && {runner} {self.reader}"
        return f"rm -rf {leftovers}; {text}"

    @staticmethod
    def may_have_missed(output: str) -> bool:
        """A recording that ran to its end can lack what is looked for by chance."""
        return "Captured and wrote" in output

    def gave_data(self, output: str) -> bool:
        return re.search(self.data, output, re.MULTILINE) is not None


ORACLES = {name: Oracle(**(fields | {"subject": fields.get("subject", name)}))
           for name, fields in tables.read("oracles").items()}
