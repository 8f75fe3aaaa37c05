"""The long work that the desk can ask for. Each is what a command does."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar

from msgspec import Struct

from webshop.exports.stream import Progress
from webshop.simulation.assumptions import Assumptions
from webshop.simulation.planning.question import Question


class Work(Struct, frozen=True, tag=True):
    result_suffix: ClassVar[str] = ""  # of the file that it leaves; empty if it leaves none
    page: ClassVar[str] = "studies"  # of the desk, to go back to where there is no study


class Analyse(Work, frozen=True):
    result_suffix: ClassVar[str] = ".html"
    study: str
    model: str | None  # in place of the design's

    @property
    def title(self) -> str:
        return f"Analysing {self.study}"

    def run(self, progress: Progress, result: Path) -> str:
        from webshop.studies.reports import study_report

        result.write_text(study_report(self.study, self.model, progress), "utf-8")
        return "The report is ready."


class Export(Work, frozen=True):
    result_suffix: ClassVar[str] = ".zip"
    study: str
    form: str

    @property
    def title(self) -> str:
        return f"Exporting {self.study}"

    def run(self, progress: Progress, result: Path) -> str:
        from webshop.studies.downloads import export_study

        with TemporaryDirectory(dir=result.parent) as folder:
            export_study(self.study, Path(folder), self.form, progress)
            shutil.make_archive(str(result.with_suffix("")), "zip", folder)
        return "The export is ready."


class Simulate(Work, frozen=True):
    study: str
    assumptions: Assumptions

    @property
    def title(self) -> str:
        return f"Simulating households for {self.study}"

    def run(self, progress: Progress, _result: Path) -> str:
        from webshop.simulation.fill import simulate

        simulate(self.study, self.assumptions, progress)
        return f"{self.assumptions.households:,} simulated households have been through."


class PlanSize(Work, frozen=True):
    result_suffix: ClassVar[str] = ".html"
    study: str
    question: Question

    @property
    def title(self) -> str:
        return f"Planning the size of {self.study}"

    def run(self, progress: Progress, result: Path) -> str:
        from webshop.simulation.planning.page import power_page
        from webshop.simulation.planning.study import plan_study
        from webshop.simulation.planning.words import CAVEAT, verdict

        power = plan_study(self.study, self.question, progress)
        result.write_text(power_page(self.study, power), "utf-8")
        return f"{verdict(power)} {CAVEAT}"


class Recalibrate(Work, frozen=True):
    page: ClassVar[str] = "scale"
    study: None = None

    @property
    def title(self) -> str:
        return "Recalibrating the scale"

    def run(self, _progress: Progress, _result: Path) -> str:
        from webshop.studies.recalibrate import recalibrate

        version = recalibrate()
        return f"Version {version.id} is {version.origin}."


class Evaluate(Work, frozen=True):
    """Its sample comes on standard input, so that no disk or database ever holds it."""

    result_suffix: ClassVar[str] = ".html"
    page: ClassVar[str] = "evaluate"
    file_name: str
    digest: str  # of the sample, to tell a double click from another table
    study: None = None

    @property
    def title(self) -> str:
        return f"Comparing recommenders on {self.file_name}"

    def run(self, progress: Progress, result: Path) -> str:
        from webshop.analysis.evaluation.folds import cross_validate
        from webshop.analysis.evaluation.page import evaluation_page
        from webshop.analysis.evaluation.sample import Sample
        from webshop.analysis.evaluation.words import verdict

        sample = Sample.unpack(sys.stdin.buffer.read())
        results = cross_validate(sample.answers, traits=sample.traits, progress=progress)
        result.write_text(evaluation_page(sample, results), "utf-8")
        return verdict(results)


class TrainSpace(Work, frozen=True):
    """On the site's households, or on a table, which comes as Evaluate's does."""

    page: ClassVar[str] = "space"
    file_name: str | None = None
    digest: str = ""
    study: None = None

    @property
    def title(self) -> str:
        return f"Training the latent space on {self.file_name or 'the households'}"

    def run(self, _progress: Progress, _result: Path) -> str:
        from webshop.studies.evidence import Evidence
        from webshop.studies.train import train_space

        return train_space(Evidence.unpack(sys.stdin.buffer.read()) if self.file_name else None)


class TrainPeople(Work, frozen=True):
    study: str

    @property
    def title(self) -> str:
        return f"Training the rankers of {self.study}"

    def run(self, _progress: Progress, _result: Path) -> str:
        from webshop.studies.lifecycle import find_study
        from webshop.studies.readiness import readiness
        from webshop.studies.train_people import train_now

        train_now(study := find_study(self.study))
        return " ".join(f"{each.ranker}: {each.words}" for each in readiness(study))


Task = Analyse | Export | Simulate | PlanSize | Recalibrate | Evaluate | TrainSpace | TrainPeople
