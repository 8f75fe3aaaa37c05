"""participants.csv, with a row for each person who consented, and trials.csv."""

from functools import partial

from webshop.catalogue.homes import Homes
from webshop.designs.procedure import FLAGS
from webshop.designs.schema import Design
from webshop.exports import outcomes
from webshop.exports.cases import Case
from webshop.exports.columns import (
    PARTICIPANT_ID,
    ROUND,
    SIMULATED,
    TIME,
    TURN,
    YES_NO,
    Column,
    Table,
)
from webshop.exports.homes import home_columns
from webshop.exports.parts import part_columns
from webshop.exports.questionnaires import (
    field_columns,
    item_columns,
    score_columns,
    without_addresses,
)
from webshop.models.records import Mark, Status

SCRIPT_ONLY = "Empty where script did not run in the shop"
SHOP_SEEN = "Empty where the shop was neither sent nor reported on by script"
FOLLOW_UP_ONLY = "Empty until the follow-up is answered, and where n_chosen is"


def trial_tables(design: Design, homes: list[Homes]) -> list[Table]:
    scores = [column for step in design.questionnaires for column in score_columns(step, design)]
    fields = [column for step in design.questionnaires for column in field_columns(step, design)]
    factors = [
        Column(f"factor_{name}", f"The arm's level of {name}", partial(_factor, name))
        for name in dict.fromkeys(name for arm in design.arms for name in arm.factors)
    ]
    home = home_columns(homes) if design.home else []
    columns = [*WHO, *factors, *SHOPPING, *scores, *FOLLOW_UP, *ADVICE, *home, *fields, *QUALITY]
    columns.append(_arm_number(design))
    columns += [column for step in design.questionnaires for column in item_columns(step, design)]
    parts = part_columns(design)  # last, so that no other column moves
    several = design.follow_up.next_round or design.assignment.within_subjects

    def first(case: Case) -> list[None]:
        return [None] * (case.trial.round == case.trial.position == 1)

    return [
        Table("participants", [*columns, *parts], first),
        Table("trials", [*columns, ROUND, TURN, *parts], lambda case: [None] * several),
    ]


def _arm_number(design: Design) -> Column:
    """SPSS's dialogs want their groups as numbers."""
    numbers: dict[str | None, int] = {arm.name: n for n, arm in enumerate(design.arms, 1)}
    labels = {n: str(name) for name, n in numbers.items()}
    coding = "; ".join(f"{n} = {name}" for n, name in labels.items())
    return Column(
        "arm_number",
        "The arm, as a number",
        lambda c: numbers.get(c.trial.arm),
        coding,
        labels or None,
    )


def _address_given(case: Case) -> str:
    given = case.participant.address_given_at
    if not given:
        return "never"
    assigned = case.trial.assigned_at
    return "after_plan" if assigned and given > assigned else "at_start"


def _factor(name: str, case: Case) -> str | None:
    return case.trial.design.arm(case.trial.arm).factors.get(name) if case.trial.arm else None


def _already_done(case: Case) -> str:
    return " ".join(row.measure_id for row in case.marks if row.mark == Mark.ALREADY_DONE)


def _last_step(case: Case) -> str:
    done = case.last.steps_done
    return case.trial.design.steps[done - 1].name if done else "consent"


def _other_text(case: Case) -> str | None:
    text = case.follow_up and case.follow_up.other_text
    return without_addresses(text) if text else None


def _flag(flag: str, case: Case) -> bool:
    return bool(getattr(case.participant, flag))


def _planned(field: str, case: Case) -> float | None:
    return getattr(outcomes.planned(case), field, None)


# fmt: off
WHO = [
    PARTICIPANT_ID,
    SIMULATED,
    Column("arm", "The assigned arm",
           lambda c: c.trial.arm, "Empty for those who left before assignment"),
    Column("ability", "EAP ability from the intake questions",
           lambda c: c.trial.ability, "Logits. Empty until answered"),
    Column("ability_se", "Posterior SD of the ability", lambda c: c.trial.ability_se, "Logits"),
    Column("scale_version", "The scale behind the ability and the list",
           lambda c: c.trial.scale_id),
    Column("scale_provisional", "Whether real answers have yet to calibrate that scale",
           lambda c: c.scale.provisional, YES_NO),
    Column("catalogue_version", "The catalogue that was shown", lambda c: c.catalogue_id),
    Column("device", "Device class at consent, by the browser's own account; recent iPads say "
           "desktop", lambda c: c.participant.device, "phone; tablet; desktop. Empty if unknown"),
    Column("script_ran", "Whether JavaScript ran in the shop",
           outcomes.script_ran, f"{YES_NO}. {SHOP_SEEN}"),
    Column("consent_version", "The consent text that was agreed to",
           lambda c: c.participant.consent_version),
    Column("consented_at", "When consent was given", lambda c: c.participant.consented_at, TIME),
    Column("assigned_at", "When the arm was assigned, on entering the shop or the arm's intake",
           lambda c: c.trial.assigned_at, TIME),
    Column("shop_left_at", "When the shop's form was first sent", outcomes.shop_left_at, TIME),
    Column("finished_at", "When the plan was reached", lambda c: c.trial.finished_at, TIME),
    Column("completed", "Whether the plan was reached",
           lambda c: c.trial.finished_at is not None, YES_NO),
    Column("last_step", "The last step completed", _last_step, "consent, or a step's name"),
]
SHOPPING = [
    Column("opening_position", "Where in its list the shop opened",
           lambda c: None if c.trial.opens_at is None else c.trial.opens_at + 1, "1 = top"),
    Column("highlighted", "The highlighted measures",
           lambda c: " ".join(c.trial.highlighted), "Measure ids, separated by spaces"),
    Column("n_chosen", "Measures in the plan, finished or not",
           lambda c: outcomes.marked(c, Mark.CHOSEN), SHOP_SEEN),
    Column("mean_difficulty", "Mean difficulty of the chosen measures",
           outcomes.mean_difficulty, "Logits. Empty if none was chosen"),
    Column("n_already_done", "Cards ticked 'I already do this'",
           lambda c: outcomes.marked(c, Mark.ALREADY_DONE), SHOP_SEEN),
    Column("already_done", "Which those were", _already_done, "Measure ids, separated by spaces"),
    Column("planned_kwh", "The plan's yearly saving, with overlaps counted once. It is for the "
           "household's own home if the design asks about that, or else for the reference home",
           partial(_planned, "kwh"), SHOP_SEEN),
    Column("planned_money", "The same in the catalogue's currency",
           partial(_planned, "money"), SHOP_SEEN),
    Column("planned_co2_kg", "The same in kg of CO2", partial(_planned, "co2"), SHOP_SEEN),
    Column("clicks", "Details opened, plus every tick and untick, in the shop",
           lambda c: outcomes.counted_events(c, *outcomes.CLICKS), SCRIPT_ONLY),
    Column("n_details_opened", "Times that a card's details were opened",
           lambda c: outcomes.counted_events(c, "open"), SCRIPT_ONLY),
    Column("n_viewed", "Different cards that reached the middle half of the screen for 0.5 s",
           outcomes.viewed, SCRIPT_ONLY),
    Column("shop_seconds", "Time with the shop on screen, leaving out gaps of over "
           f"{outcomes.SHOP_IDLE_SECONDS} s between events", outcomes.shop_seconds, SCRIPT_ONLY),
    Column("journey_seconds", "Time from consent to the plan, leaving out gaps of over "
           f"{outcomes.JOURNEY_IDLE_SECONDS} s between events",
           outcomes.journey_seconds, "Empty if the plan was not reached"),
]
FOLLOW_UP = [
    Column("address_given", "When an e-mail address was given. Only at_start is independent of "
           "the arm", _address_given, "at_start; after_plan; never"),
    Column("address_given_at", "The time of that", lambda c: c.participant.address_given_at, TIME),
    Column("follow_up_consent", "Whether the follow-up was agreed to, along with the address",
           lambda c: c.participant.follow_up_consented_at is not None, YES_NO),
    Column("mail_stopped_at", "When the household stopped its mail",
           lambda c: c.participant.mail_stopped_at, TIME),
    Column("follow_up_sent_at", "When the follow-up mail was sent",
           lambda c: c.follow_up_mail and c.follow_up_mail.sent_at, TIME),
    Column("follow_up_answered_at", "When it was answered",
           lambda c: c.follow_up and c.follow_up.answered_at, TIME),
    Column("n_implemented", "Chosen measures done since the visit",
           lambda c: outcomes.reported(c, Status.DONE), FOLLOW_UP_ONLY),
    Column("n_started", "Chosen measures partly done or arranged",
           lambda c: outcomes.reported(c, Status.PARTLY, Status.ARRANGED), FOLLOW_UP_ONLY),
    Column("n_done_before", "Chosen measures that were done before the visit",
           lambda c: outcomes.reported(c, Status.BEFORE), FOLLOW_UP_ONLY),
    Column("implementation_rate", "n_implemented / (n_chosen - n_done_before)",
           outcomes.implementation_rate, f"{FOLLOW_UP_ONLY}, and where that divides by zero"),
    Column("implemented_kwh", "Yearly saving of the implemented measures, for that same home",
           outcomes.implemented_kwh, FOLLOW_UP_ONLY),
    Column("n_other_done", "Measures outside the plan done since the visit",
           lambda c: len(c.also_done) if c.followed_up else None, "Empty until that is answered"),
    Column("other_text", "What else was done, as typed, less e-mail addresses", _other_text,
           "Text. In CSV, an apostrophe is put before a leading = + - or @"),
]
ADVICE = [
    Column("language", "The language that was last used", lambda c: c.participant.language,
           "en; nl"),
    Column("n_not_for_me", "Cards set aside as 'Not for me'",
           lambda c: outcomes.marked(c, Mark.NOT_FOR_ME), SHOP_SEEN),
]
QUALITY = [
    Column("participant_code", "The id from a panel, a list or a personal link",
           lambda c: c.participant.external_id),
    Column("arm_order", "The arms in turn, in a design within subjects",
           lambda c: " ".join(c.participant.arms) if c.participant.arms[1:] else None),
    Column("follow_up_blind", "Whether the follow-up was entered by id in another browser, and so "
           "asked about all measures without showing the plan",
           lambda c: c.follow_up and c.follow_up.blind if c.followed_up else None, YES_NO),
    *(Column(flag, meaning, partial(_flag, flag), YES_NO) for flag, meaning in FLAGS.items()),
    Column("excluded", "Whether the design's rules or a researcher exclude this participant",
           lambda c: c.participant.why_excluded is not None, YES_NO),
    Column("exclusion_reason", "Why, or why a researcher overruled the rules",
           lambda c: c.participant.why_excluded or c.participant.exclusion_reason),
]
# fmt: on
