"""A plan's result and assumptions in sentences, for the terminal and for the page."""

import numpy as np

from webshop.analysis.report.by_arm import ALPHA
from webshop.analysis.report.comparisons import digits_for
from webshop.analysis.report.members import has_members
from webshop.analysis.report.variables import products
from webshop.designs.procedure import FLAGS
from webshop.recommenders.people import NEEDS
from webshop.simulation import respondent
from webshop.simulation.effects import Effect, behaviours, groups
from webshop.simulation.planning.curve import Needed
from webshop.simulation.planning.power import GOALS, LARGEST, Power

CAVEAT = "This is a simulation, not a finding. It is only as good as its assumptions."
ASSIGNED = {
    "blocks": "in permuted blocks",
    "random": "at random",
    "link": "by links, which are taken to be used equally often",
    "list": "by a list, which is taken to name them equally often",
}


def tested(power: Power) -> str:
    term = power.judge.term
    if term.name == "arm":
        return f"the difference between the arms in {power.judge.outcome.name}"
    kind = f"main effect of {term.name}" if term.levels else f"{term.name} interaction"
    return f"the {kind} on {power.judge.outcome.name}"


def verdict(power: Power) -> str:
    most = power.corrected.points[-1].households
    if enough := power.corrected.needed[GOALS[0]]:
        return (
            f"About {enough.households:,} households must consent, for an {GOALS[0]:.0%} chance "
            f"of detecting {tested(power)}."
        )
    if most < LARGEST:
        return (
            f"This simulation cannot tell {tested(power)} from no effect at all. "
            f"If there is one, it takes more than {most:,} households."
        )
    return (
        f"No study of up to {most:,} households has an {GOALS[0]:.0%} chance of detecting "
        f"{tested(power)}."
    )


def needs(power: Power) -> list[list[str]]:
    """A table, with its heading first."""
    rows = [["Power", "Must consent", "95% interval", "Of whom finish", "If not corrected"]]
    for goal, size in power.corrected.needed.items():
        alone, cells = power.uncorrected.needed[goal], [_size(size, power), "–", "–"]
        if size:
            cells[1] = f"{size.low:,} to {size.high:,}" if size.high else f"{size.low:,} or more"
            cells[2] = f"{round(size.households * power.finishing):,}"
        rows.append([f"{goal:.0%}", *cells, _size(alone, power)])
    return rows if power.judge.family_size > 1 else [row[:-1] for row in rows]


def curve(power: Power) -> list[list[str]]:
    rows = [["Households that consent", "Power", "95% interval", "Studies", "If not corrected"]]
    for point, alone in zip(power.corrected.points, power.uncorrected.points, strict=True):
        low, high = point.interval
        cells = [f"{point.households:,}", f"{point.power:.0%}", f"{low:.0%} to {high:.0%}"]
        rows.append([*cells, str(point.studies), f"{alone.power:.0%}"])
    return rows if power.judge.family_size > 1 else [row[:-1] for row in rows]


def correction(power: Power) -> str:
    judge = power.judge
    test = "a negative binomial regression" if judge.outcome.counts else "a regression"
    said = f"Each study is judged as the report would: by {test}, at p < {ALPHA:g}"
    if judge.family_size == 1:
        return f"{said}. It is the one test of the primary outcome, so it needs no correction."
    said += f" after Holm's correction for the {judge.family_size} tests of "
    if judge.primary:
        return f"{said}the primary outcome."
    return (
        f"{said}the outcomes that are not primary. Make this the design's primary outcome, and "
        "it needs fewer households."
    )


def differences(power: Power) -> list[str]:
    """What the effects come to in the outcome's own units."""
    means, sds = np.array(power.arms).T
    said = []
    for contrast in power.judge.term.shown:
        if power.judge.outcome.counts:
            size = f"a ratio of {np.exp(np.log(means) @ contrast.weights):.2f}"
        else:
            difference = means @ contrast.weights
            sd = np.sqrt(np.mean(sds**2))
            size = f"{difference:z.{max(digits_for(sd), 2)}f}, or d = {difference / sd:z.2f}"
        said.append(f"In the simulated data, {contrast.label} comes to {size}.")
    return said


def assumptions(power: Power) -> list[str]:
    population = power.population
    design, assumed, scale = population.design, population.assumptions, population.stock.scale
    rules = "; ".join(FLAGS[flag].lower() for flag in design.analysis.exclude)
    strata, within = design.assignment.strata, design.assignment.within_subjects
    people = population.stock.people
    asked = (
        "Everyone is invited to the follow-up"
        if design.has_ids
        else f"{_percent(assumed.gives_address)} give an address"
    )
    said = [
        *(_effect(effect, power) for effect in assumed.effects),
        "There is no other effect, except that each arm's list changes which measures are chosen, "
        "and so their difficulty, their savings and what is carried out.",
        f"{'Orders of the arms' if within else 'Arms'} are assigned "
        f"{ASSIGNED[design.assignment.method]}"
        + (f", within {strata} bands of ability." if strata > 1 else "."),
        within
        and f"A household's trait correlates {assumed.consistency:g} between its shops. Only "
        "those who have the outcome in every arm count.",
        has_members(design) and _members(assumed.consistency),
        bool(design.come_back)
        and "Coming back is one step like any other, so nearly all do. In "
        "a real study far fewer may: divide the sizes by the share that you expect.",
        f"{_percent(assumed.drop_out)} stop at each step, whatever the arm, so about "
        f"{power.finishing:.0%} finish."
        + " An intake is one more step, for the arms that have one."
        * ("intake" in design.parts),
        f"{_percent(assumed.careless)} are careless: they hurry, guess, and give every statement "
        "the midpoint.",
        f"The design excludes whoever: {rules}." if rules else "The design excludes no one.",
        f"{asked}, and {_percent(assumed.responds)} of those asked answer the follow-up. Without "
        "an answer, nothing counts as carried out.",
        f"Ability is normal, with a mean of {scale.ability_mean:.2f} and an SD of "
        f"{scale.ability_sd:.2f} logits. Answers follow the Rasch model on the study's "
        f"{'provisional ' * scale.provisional}scale, and {respondent.DOES_NOT_APPLY:.0%} are "
        "'does not apply'.",
        f"Households choose {respondent.MEAN_CHOSEN} measures on average (negative binomial, with "
        f"a shape of {respondent.CHOSEN_SHAPE}): mostly ones that they are ready for, within some "
        f"{respondent.ATTENTION_CARDS} cards of where the list opens. Clicks and time follow from "
        "that.",
        bool(design.scales)
        and f"Each statement loads {respondent.LOADING} on a normal trait, so an effect on a score "
        "is smaller than that on its trait.",
        respondent.has_tastes(design)
        and "Each household has tastes of its own, which drive what it sets, picks, rates and "
        "chooses. It cannot choose more than its list offers.",
        "space" in design.parts
        and (
            "The latent space is the study's learnt one."
            if population.stock.learnt
            else "The latent space is not learnt: it comes from the measures' attributes."
        ),
        *(
            f"The ranker of {arm.name} has not learnt from other households, and does not during "
            f"the study: it falls back on {NEEDS[arm.ranker].otherwise}."
            for arm in design.arms
            if arm.ranker in NEEDS and not (people and people.has_learnt(arm.ranker))
        ),
        bool(design.home) and "Homes are drawn at random.",
        "A chosen measure is carried out with its Rasch chance times the assumed follow-through "
        "for its kind of work.",
        f"Studies are drawn from a pool of {power.pool_size:,} simulated households, each of which "
        f"took every {'order' if within else 'arm'}. The seed is {assumed.seed}.",
    ]
    return [each for each in said if isinstance(each, str)]


def _members(consistency: float) -> str:
    shares = ", ".join(f"{n} in {share:.0%}" for n, share in enumerate(respondent.HOUSEMATES, 1))
    return (
        f"Sizes count households, not people. The number of members who take part is "
        f"{shares}. As in the report, a household counts once, with its members' mean. "
        f"It finishes if any member does. Members' traits correlate {consistency:g} "
        "(the consistency)."
        + " Real members are more alike, so this errs toward too few households."
        * (not consistency)
    )


def _effect(effect: Effect, power: Power) -> str:
    design, size = power.population.design, effect.size
    who = f"In {effect.who}" if effect.who in groups(design) else f"For each SD of {effect.who}"
    if product := products(design).get(effect.who):
        who = f"In {product.group}, for each SD of {product.scale}"
    change = {
        "chosen": f"households choose {np.exp(size):.2f} times as many measures",
        "difficulty": f"a measure one logit harder has {np.exp(size):.2f} times its usual appeal",
        "implemented": f"the odds of carrying a measure out are {np.exp(size):.2f} times as high",
        "noise": f"weights, picks and ratings have {np.exp(size):.2f} times as much noise",
        "liking": f"suggestions are liked {abs(size):g} SD {'less' if size < 0 else 'more'}",
        None: f"{effect.outcome} is {abs(size):g} SD {'lower' if size < 0 else 'higher'}",
    }[behaviours(design).get(effect.outcome)]
    return f"{who}, {change} ({effect})."


def _size(size: Needed | None, power: Power) -> str:
    return f"{size.households:,}" if size else f"over {power.corrected.points[-1].households:,}"


def _percent(share: float) -> str:
    return f"{100 * share:g}%"
