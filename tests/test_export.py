import pytest

from tests.support.site import days_later
from tests.support.smtp import main_link

SCRIPT_OUTCOMES = ["clicks", "n_details_opened", "n_viewed", "shop_seconds"]


def test_the_codebook_describes_every_column(site):
    visitor = site.visitor().consent().answer()
    visitor.finish(visitor.offered[0])
    tables = site.export()
    described = {(row["table"], row["column"]) for row in tables.pop("codebook")}
    for name, rows in tables.items():
        assert rows or name in ("other_measures", "trials")
        assert {(name, column) for row in rows for column in row} <= described


def test_outcomes_of_a_journey_with_script(site):
    visitor = site.visitor().consent().answer()
    a, b, c = visitor.offered[:3]
    visitor.report(
        [
            ("enter", None, 1000),
            ("view", a, 990),
            ("open", a, 980),
            ("add", a, 970),
            ("view", b, 370),  # after ten idle minutes
            ("add", b, 365),
            ("leave", None, 360),
            ("view", b, 359),
            ("enter", None, 300),  # after a minute in another tab
            ("add", c, 298),
            ("remove", c, 297),
            ("view", a, 296),
        ]
    )
    visitor.choose(a, b).answer([*"7161", *"6626", *"1234"])
    tables = site.export()
    [row] = tables["participants"]
    assert [float(row[name]) for name in SCRIPT_OUTCOMES] == [5, 1, 2, 30 + 10 + 4]
    assert (row["script_ran"], row["n_chosen"], row["completed"]) == ("1", "2", "1")
    assert row["arm"] == f"{row['factor_tailoring']}-{row['factor_order']}"
    difficulties = [float(choice["difficulty"]) for choice in tables["choices"]]
    assert float(row["mean_difficulty"]) == pytest.approx(sum(difficulties) / 2)
    assert row["perceived_effort_score"] == "6.75"
    assert row["perceived_support_score"] == "6.0"
    assert row["choice_satisfaction_score"] == "3.0"


def test_what_was_not_observed_is_missing_and_what_was_is_zero(site):
    site.visitor().consent().answer()
    site.visitor().consent().answer().finish()
    left, empty = site.export()["participants"]
    unobserved = [*SCRIPT_OUTCOMES, "mean_difficulty", "n_implemented", "n_other_done"]
    assert {row[name] for row in (left, empty) for name in unobserved} == {""}
    seen_in_form = ["n_chosen", "planned_kwh", "script_ran"]
    assert [left[name] for name in [*seen_in_form, "journey_seconds"]] == [""] * 4
    assert [float(empty[name]) for name in seen_in_form] == [0, 0, 0]
    assert (left["last_step"], empty["last_step"]) == ("questions", "experience")


def test_a_night_away_is_not_time_spent(local_site):
    visitor = local_site.visitor().consent().answer()
    with days_later(1):
        visitor.finish()
    assert 0 < float(local_site.participant()["journey_seconds"]) < 60


@pytest.mark.parametrize(
    ("typed", "exported"),
    [
        ('Één "café", €5\r\n0012', 'Één "café", €5\n0012'),
        ("4 LEDs @ 2.50", "4 LEDs @ 2.50"),
        ("=1+1", "'=1+1"),
        ("nul\0byte", "nulbyte"),
        ("write to ann@example.org please", "write to [address removed] please"),
    ],
)
def test_text_stays_text_and_no_address_or_link_is_exported(site, mailbox, typed, exported):
    site.visitor().consent("ann@example.org").answer().finish()
    with days_later(29):
        site.run("send-due")
    site.visitor().open(main_link(mailbox.follow_ups[0])).submit({"other_text": typed})
    tables = site.export()
    assert tables["participants"][0]["other_text"] == exported
    for secret in ("example.org", *(main_link(m).rpartition("/")[2] for m in mailbox.messages)):
        assert secret not in str(tables)


def test_a_study_larger_than_a_batch_is_whole_and_holds_no_other_study(site, monkeypatch):
    monkeypatch.setattr("webshop.exports.cases.BATCH", 2)
    site.run("study", "create", "tailoring", "--name", "other", "--open")
    for study in ["tailoring", "other"] * 2 + ["tailoring"] * 3:
        site.visitor().consent(study=study).answer()
    tables = site.export()
    assert [row["participant_id"] for row in tables["participants"]] == list("13567")
    assert len(tables["answers"]) == 5 * 13
