"""Who took part, who was excluded and why, and who answered the follow-up."""

from dataclasses import dataclass

import pandas as pd

from webshop.analysis.report.comparisons import EVERYONE, Comparison, compare
from webshop.analysis.report.no_result import NoResult, attempt
from webshop.analysis.report.outcomes import has_follow_up
from webshop.analysis.report.sample import Tables, included
from webshop.designs.schema import Design


@dataclass(frozen=True)
class Attrition:
    consented: int
    screened_out: int  # before assignment
    left: int  # likewise
    households: int  # assigned
    analysed: int
    answered: int
    not_yet_asked: int
    by_arm: pd.DataFrame  # stages x arms
    reasons: pd.DataFrame  # for exclusion x arms
    balance: dict[str, Comparison | NoResult]


def attrition(tables: Tables, rows: pd.DataFrame, design: Design) -> Attrition:
    people, kept = tables.participants, included(rows)
    unassigned = people[~people["participant_id"].isin(rows["participant_id"])]
    counts = rows["excluded"] == 0
    stages = {
        "assigned": pd.Series(True, rows.index),
        "excluded": ~counts,
        "analysed": counts,
        "finished": counts & (rows["completed"] == 1),
        "agreed": counts & (rows["follow_up_consent"] == 1),
        "sent": counts & rows["follow_up_sent_at"].notna(),
        "answered": counts & (rows["answered"] == 1),
    }
    arm, names = rows["arm"].fillna(EVERYONE), [a.name for a in design.arms] or [EVERYONE]
    by_arm = pd.DataFrame(stages).groupby(arm).sum().reindex(names, fill_value=0).T
    reasons = pd.crosstab(rows.loc[~counts, "exclusion_reason"], arm[~counts])
    waiting = stages["agreed"] & ~(stages["sent"] | stages["answered"])
    waiting &= rows["mail_stopped_at"].isna()
    between = len(design.arms) > 1 and not design.assignment.within_subjects
    checks = ["ability", "completed", *["answered"] * has_follow_up(design)] if between else []
    screened_out = int((unassigned["screened_out"] == 1).sum())
    return Attrition(
        consented=len(people),
        screened_out=screened_out,
        left=len(unassigned) - screened_out,
        households=rows["participant_id"].nunique(),
        analysed=kept["participant_id"].nunique(),
        answered=rows.loc[stages["answered"], "participant_id"].nunique(),
        not_yet_asked=rows.loc[waiting, "participant_id"].nunique(),
        by_arm=by_arm,
        reasons=reasons.reindex(columns=names, fill_value=0),
        balance={column: attempt(compare, kept, column, design) for column in checks},
    )
