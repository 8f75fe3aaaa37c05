"""What must hold between a design's parts. Each check raises a ValueError that says what to do."""

from itertools import pairwise
from typing import TYPE_CHECKING

from webshop.designs.parts import refuse_repeats
from webshop.designs.procedure import Assignment
from webshop.designs.questionnaires import Questionnaire
from webshop.designs.steps import KINDS, kind_of
from webshop.language import say

if TYPE_CHECKING:
    from webshop.designs.schema import Design

MOST_ARMS_WITHIN = 6
NEEDS_NO_SHOP = {"home", "questions"}
FOR_NO_ONE = ("most-popular", "shuffled", "easiest-first", "hardest-first")
MOOD = {"en": "mood", "nl": "stemming"}
PERSONALITY = {"en": "personality", "nl": "persoonlijkheid"}


def check(design: "Design") -> None:
    _steps(design)
    _arms(design)
    if design.assignment.within_subjects:
        _within_subjects(design)
    if design.traits:
        _traits(design)
    if "mood" in design.kinds:
        _mood(design)
    if "together" in design.kinds:
        _together(design)
    if design.keeps_learning and not design.follows_latest_scale:
        raise ValueError("keeps_learning needs follows_latest_scale = true")
    if design.follow_up.next_round and not design.plan.interactive:
        raise ValueError("follow_up.next_round needs plan.interactive = true")
    if design.analysis.primary_outcome not in design.outcomes:
        raise ValueError(f"The primary outcome must be one of {', '.join(design.outcomes)}")
    refuse_repeats("language", design.languages)
    refuse_repeats("scale", (scale.name for scale in design.scales))
    refuse_repeats("question", (field.name for field in design.fields))


def _steps(design: "Design") -> None:
    core = [kind_of(step) for step in design.steps if kind_of(step) in KINDS]
    for earlier, later in pairwise(core):
        if KINDS.index(earlier) > KINDS.index(later):
            raise ValueError(f"The step '{later}' must come before '{earlier}'")
    if "questions" not in core or len(set(core)) < len(core):
        raise ValueError(
            "The steps must include one 'questions' and, after it, at most one 'shop'. Only "
            "questionnaires and information can come more than once"
        )
    for kind in core:
        if "shop" not in core and kind not in NEEDS_NO_SHOP:
            raise ValueError(f"A step '{kind}' needs a 'shop'")
    if "rate-again" in core and "preferences" not in core:
        raise ValueError("A step 'rate-again' needs a step 'preferences' before it")
    if "compare-lists" in core and not design.assignment.within_subjects:
        raise ValueError("A step 'compare-lists' needs a design within subjects")
    if "compare-lists" in core and not all(arm.length for arm in design.arms):
        raise ValueError("A step 'compare-lists' needs a length for every arm's list")
    if any(step.name == "plan" for step in design.steps):
        raise ValueError("No step can be named 'plan': that is the journey's last page")
    if design.plan.interactive and any(step.name == "stop" for step in design.steps):
        raise ValueError("No step can be named 'stop': that link stops a household's mail")
    refuse_repeats("step", (step.name for step in design.steps))


def _arms(design: "Design") -> None:
    refuse_repeats("arm", (arm.name for arm in design.arms))
    if bool(design.arms) != ("shop" in design.kinds):
        raise ValueError("A design with a shop needs at least one arm, and one without has none")
    for arm in design.arms:
        if arm.intake != "none" and not design.preferences:
            raise ValueError(f"The arm '{arm.name}' has an intake, so add a step 'preferences'")
        for kind in arm.parts.intersection(KINDS) - design.kinds:
            raise ValueError(f"The arm '{arm.name}' needs a step '{kind}'")
        if "traits" in arm.parts and not design.traits:
            raise ValueError(f"The arm '{arm.name}' needs scales that are marked as traits")
        for trait in sorted(arm.named_traits - {scale.name for scale in design.traits}):
            raise ValueError(f"The arm '{arm.name}' needs a scale '{trait}', marked as a trait")
    if not design.arms and (design.assignment != Assignment() or design.plan.interactive):
        raise ValueError("Without a shop there are no arms to assign, and there is no plan")
    if (design.assignment.method, design.recruiting.via) == ("link", "personal"):
        raise ValueError("With personal links, give the arms by a list and not by a link each")


def _within_subjects(design: "Design") -> None:
    arms, repeated = design.arms, [design.steps[n] for n in design.for_each_arm]
    if not 2 <= len(arms) <= MOST_ARMS_WITHIN:
        raise ValueError(f"Within subjects needs 2 to {MOST_ARMS_WITHIN} arms")
    if design.plan.interactive or len({arm.weight for arm in arms}) > 1:
        raise ValueError("Within subjects needs equal weights, and no interactive plan")
    if any(isinstance(step, Questionnaire) and step.once for step in repeated):
        raise ValueError("What comes between an arm's first page and its shop cannot be 'once'")
    if design.rate_again and design.rate_again not in repeated:
        raise ValueError("Within subjects, 'rate-again' goes before what is asked once")
    once = design.preferences and design.preferences.once
    if once and len({(arm.intake, arm.rating_help) for arm in arms}) > 1:
        raise ValueError("An intake that is asked once must be the same in every arm")


def _traits(design: "Design") -> None:
    if design.plan.interactive:
        raise ValueError("A design with an interactive plan is plain advice, and asks no traits")
    for language in design.languages:
        if PERSONALITY[language] not in say(design.consent.statement, language).lower():
            raise ValueError(
                "Traits are asked only with consent that names them. Put the word "
                f"'{PERSONALITY[language]}' in the statement beside the tick box"
            )
    for step in design.steps[design.assigns_at :]:
        if isinstance(step, Questionnaire) and any(scale.trait for scale in step.scales):
            raise ValueError(f"Traits are asked before assignment, so move '{step.name}' up")


def _mood(design: "Design") -> None:
    consent = design.consent
    for language in design.languages:
        shown = " ".join(
            say(text, language) for text in (consent.information[0], consent.statement)
        )
        if MOOD[language] not in shown.lower():
            raise ValueError(
                "Mood is asked only with consent that names it. Put the word "
                f"'{MOOD[language]}' in the consent's first paragraph"
            )


def _together(design: "Design") -> None:
    assignment = design.assignment
    if design.has_ids or assignment.method == "link" or assignment.within_subjects:
        raise ValueError("Members come together by an open link, to one arm that the site draws")
    if design.kinds & {"home", "come-back"} or design.plan.interactive:
        raise ValueError("With 'together' there is no 'home', 'come-back' or interactive plan")
    if not all(arm.length and arm.layout == "list" for arm in design.arms):
        raise ValueError("With 'together' every arm has one list with a length")
    for arm in design.arms:
        if "together" not in arm.parts and arm.ranker not in FOR_NO_ONE:
            raise ValueError(
                f"The arm '{arm.name}' would rank for one member only. Choose a ranker for a "
                f"group, or one of: {', '.join(FOR_NO_ONE)}"
            )
