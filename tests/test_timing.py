"""What keeps commands quick, and shows that the others are at work."""

import io
import sys
import time

import numpy as np
import pytest

import rasch
from benchmarks import commands, desk, functions
from rasch.conditional import ConditionalLikelihood
from webshop.cli import progress


def test_every_command_function_and_desk_page_is_timed(site):
    assert commands.not_covered() == functions.not_covered() == desk.not_covered(site.app) == []


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def wait_for(self, text):
        deadline = time.monotonic() + 10
        while text not in self.getvalue():
            assert time.monotonic() < deadline, self.getvalue()
            time.sleep(0.01)


def test_long_work_shows_a_clock_then_a_bar_and_leaves_a_clean_line(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress.progress_bar() as report:
        terminal.wait_for("Working, ")
        report(1, 4)
        terminal.wait_for("] 25%, ")
    assert terminal.getvalue().split("\r")[-2].isspace()


def test_short_work_shows_nothing(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 60)
    with progress.progress_bar() as report:
        report(1, 2)
    assert terminal.getvalue() == ""


@pytest.mark.parametrize(("items", "sd"), [(2, 1), (9, 0), (40, 2), (150, 5)])
def test_complete_answers_have_the_likelihood_of_the_general_method(items, sd):
    """An item that no one was asked sends the same answers the general way."""
    random = np.random.default_rng(items)
    difficulty = random.normal(0, sd, items + 1)
    asked = np.tile(np.arange(items + 1) < items, (60, 1))
    yes = asked & (rasch.simulate(random.normal(0, 3, 60), difficulty, random) == 1)
    wider = rasch.Responses(tuple(map(str, range(items + 1))), asked, yes)
    general = ConditionalLikelihood(wider)(difficulty, True)
    quick = ConditionalLikelihood(wider.of_items(asked[0]))(difficulty[:-1], True)
    assert quick.log_likelihood == pytest.approx(general.log_likelihood, abs=1e-5)
    assert quick.gradient == pytest.approx(general.gradient[:-1], abs=1e-5)
    assert quick.information == pytest.approx(general.information[:-1, :-1], abs=1e-5)
