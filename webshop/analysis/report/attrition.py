"""Who took part, who was excluded and why, and who answered the follow-up."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd
from scipy.stats import chi2_contingency

from webshop.analysis.report import thresholds
from webshop.analysis.report.comparisons import EVERYONE
from webshop.analysis.report.estimates import Test
from webshop.analysis.report.members import first_members, has_members
from webshop.analysis.report.sample import Tables, included
from webshop.designs.schema import Design


@dataclass(frozen=True)
class Households:
    """Where members take part together, and the other counts are of people."""

    consented: int
    by_arm: pd.DataFrame  # assigned and analysed x arms
    sizes: dict[int, int]  # how many had each number of members analysed

    @property
    def analysed(self) -> int:
        return sum(self.sizes.values())


@dataclass(frozen=True)
class Return:
    first_visit: int  # who finished it
    came_back: int


@dataclass(frozen=True)
class Attrition:
    consented: int
    screened_out: int  # before assignment
    left: int  # likewise
    assigned: int
    analysed: int
    answered: int
    not_yet_asked: int
    by_arm: pd.DataFrame  # stages x arms
    reasons: pd.DataFrame  # for exclusion x arms
    ability: pd.DataFrame  # arms x mean and SD
    evenness: dict[str, Test]  # whether the arms differ in reaching a stage
    households: Households | None
    second_visit: Return | None


def attrition(tables: Tables, rows: pd.DataFrame, design: Design) -> Attrition:
    people, kept = tables.participants, included(rows)
    unassigned = people[~people["participant_id"].isin(rows["participant_id"])]
    counts = rows["excluded"] == 0
    stages = {
        "assigned": pd.Series(True, rows.index),
        "excluded": ~counts,
        "analysed": counts,
        "left_intake": counts & _left_in_intake(rows, design),
        "finished": counts & (rows["completed"] == 1),
        "agreed": counts & (rows["follow_up_consent"] == 1),
        "sent": counts & rows["follow_up_sent_at"].notna(),
        "answered": counts & (rows["answered"] == 1),
        "blind": counts & (rows["follow_up_blind"] == 1),
    }
    arm, names = rows["arm"].fillna(EVERYONE), [a.name for a in design.arms] or [EVERYONE]

    def count(some: pd.DataFrame) -> pd.DataFrame:
        return (
            pd.DataFrame(stages).loc[some.index].groupby(arm).sum().reindex(names, fill_value=0).T
        )

    by_arm, independent = count(rows), count(first_members(kept, design))
    reasons = pd.crosstab(rows.loc[~counts, "exclusion_reason"], arm[~counts])
    waiting = stages["agreed"] & ~(stages["sent"] | stages["answered"])
    waiting &= rows["mail_stopped_at"].isna()
    between = len(design.arms) > 1 and not design.assignment.within_subjects
    analysed = independent.loc["analysed"]
    comparable = between and analysed.min() >= thresholds.IN_AN_ARM
    with_intake = [each.name for each in design.arms if "intake" in each.parts]
    checks = {
        stage: (independent.loc[stage, arms], analysed[arms])
        for stage, arms in (("left_intake", with_intake), ("finished", names), ("answered", names))
        if comparable and arms[1:] and 0 < independent.loc[stage, arms].sum() < analysed[arms].sum()
    }
    screened_out = int((unassigned["screened_out"] == 1).sum())
    return Attrition(
        consented=len(people),
        screened_out=screened_out,
        left=len(unassigned) - screened_out,
        assigned=rows["participant_id"].nunique(),
        analysed=kept["participant_id"].nunique(),
        answered=rows.loc[stages["answered"], "participant_id"].nunique(),
        not_yet_asked=rows.loc[waiting, "participant_id"].nunique(),
        by_arm=by_arm,
        reasons=reasons.reindex(columns=names, fill_value=0),
        ability=kept["ability"].astype(float).groupby(arm).agg(["mean", "std"]).reindex(names),
        evenness={stage: _evenness(*counted) for stage, counted in checks.items()},
        households=_households(people, rows, names) if has_members(design) else None,
        second_visit=_second_visit(people, design),
    )


def _households(people: pd.DataFrame, rows: pd.DataFrame, arms: list[str]) -> Households:
    stages = {"assigned": rows, "analysed": included(rows)}
    counts = {
        stage: own.groupby("arm")["household_id"].nunique().reindex(arms, fill_value=0)
        for stage, own in stages.items()
    }
    sizes = Counter(sorted(stages["analysed"]["household_id"].value_counts()))
    return Households(people["household_id"].nunique(), pd.DataFrame(counts).T, dict(sizes))


def _second_visit(people: pd.DataFrame, design: Design) -> Return | None:
    if not design.come_back:
        return None
    last_of_the_first = design.steps[design.steps.index(design.come_back) - 1].name
    back = people["came_back_at"].notna()
    waiting = (people["last_step"] == last_of_the_first) & (people["screened_out"] == 0)
    return Return(int((back | waiting).sum()), int(back.sum()))


def _left_in_intake(rows: pd.DataFrame, design: Design) -> pd.Series:
    """The last step is the household's, so within subjects it speaks of the last turn only."""
    before = ["consent", *(step.name for step in design.steps[: design.assigns_at])]
    with_intake = rows["arm"].isin([arm.name for arm in design.arms if "intake" in arm.parts])
    last_turn = rows["turn"] == rows.groupby("participant_id")["turn"].transform("max")
    return with_intake & last_turn & (rows["completed"] == 0) & rows["last_step"].isin(before)


def _evenness(reached: pd.Series, of: pd.Series) -> Test:
    found = chi2_contingency([reached, of - reached], correction=False)
    return Test("Chi-square", "χ²", float(found.statistic), (found.dof,), float(found.pvalue))
