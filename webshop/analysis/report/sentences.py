"""Each result in plain words. None says that there is no effect: only that none was found."""

from webshop.analysis.report.behaviour import Summary
from webshop.analysis.report.by_arm import ALPHA, Finding
from webshop.analysis.report.comparisons import Comparison, Difference, Effect
from webshop.analysis.report.estimates import Estimate
from webshop.analysis.report.fading import Fading, Regression
from webshop.analysis.report.fallbacks import Fallback
from webshop.analysis.report.follow_up import CarriedOut, Weighted
from webshop.analysis.report.implementation import Implementation
from webshop.analysis.report.members import has_members
from webshop.analysis.report.moderation import Moderation
from webshop.analysis.report.no_result import NoResult
from webshop.analysis.report.numbers import bounded, number, percent
from webshop.analysis.report.order import Order
from webshop.analysis.report.outcomes import SHARES, Outcome
from webshop.analysis.report.paths import words
from webshop.analysis.report.refit import Refit
from webshop.analysis.report.reliability import Alpha, Factors, Reliability
from webshop.designs.schema import Design

GOOD_ALPHA, GOOD_AVE = 0.7, 0.5
SAME_ORDER = 0.99
SOURCES = {
    "attributes": "not learnt from data, but made from the measures' attributes and the scale",
    "site": "learnt from this site's households",
    "table": "learnt from an uploaded table",
}


def about_finding(finding: Finding, comparison: Comparison) -> str:
    outcome, digits = finding.outcome, comparison.digits
    if not comparison.effects:
        mean = comparison.arms[0].mean
        low, value, high = (number(each, digits) for each in (mean.low, mean.value, mean.high))
        amount = f"{value} {outcome.in_units}".strip()
        return f"On average, {outcome.name} was {amount} (95% CI {low} to {high})."
    clear = [e for e in comparison.effects if finding.corrected[e.term.name] < ALPHA]
    if not clear:
        said = [f"No clear difference between the arms was found in {outcome.name}."]
        if nearly := [e.term.name for e in comparison.effects if e.test.p < ALPHA]:
            terms = " and of ".join(nearly)
            said.append(
                f"A hint of an effect of {terms} does not survive the correction "
                "for multiple tests."
            )
        return " ".join(said)
    # An interaction qualifies the main effects, so it comes first.
    said = [_about_effect(outcome, effect, digits) for effect in clear[::-1]]
    if rest := [effect.term for effect in comparison.effects if effect not in clear]:
        kinds = (f"{'overall effect' if t.levels else 'interaction'} of {t.name}" for t in rest)
        said.append(f"There was no clear {' or '.join(kinds)}.")
    return " ".join(said)


def _about_effect(outcome: Outcome, effect: Effect, digits: int) -> str:
    def size(difference: Difference) -> str:
        (level, other), value = difference.contrast.pairs[0], difference.estimate.value
        if difference.d:
            amount = f"{number(abs(value), digits)} {outcome.in_units}"
            if outcome.in_units == SHARES:
                amount = f"{number(100 * abs(value), 0)} percentage points"
            amount += f" ({number(abs(difference.d.value))} SD)"
        else:
            value -= 1
            amount = percent(abs(value))
        return f"{amount} {'higher' if value > 0 else 'lower'} for “{level}” than for “{other}”"

    if effect.term.levels is None:
        first, *others = effect.term.name.split(" × ")
        each = "; ".join(
            f"with “{d.contrast.at}” it was {size(d)}"
            if d.estimate.p < ALPHA
            else f"with “{d.contrast.at}” {d.contrast.pairs[0][0]} made no clear difference"
            for d in effect.simple
        )
        opening = f"The effect of {first} on {outcome.name} depended on {' and '.join(others)}"
        return f"{opening}: {each}." if 0 < len(effect.simple) <= 3 else f"{opening}."
    largest = min(effect.differences, key=lambda each: each.estimate.p)
    opening = f"{outcome.title} differed by {effect.term.name}. Most clearly, it"
    return (
        f"{opening if effect.differences[1:] else f'Overall, {outcome.name}'} was {size(largest)}."
    )


def about_space(households: dict[str, int], design: Design) -> str:
    """`households` are counted by where their space came from."""
    users = [arm.name for arm in design.arms if "space" in arm.parts]
    some = f" (used by {', '.join(users)})" * (len(users) < len(design.arms))
    opening = f"The latent space and the order of popularity{some}"
    if not households:
        return f"{opening} have not been used yet."
    each = (
        SOURCES[source] + f" for {n:,} of the households" * (len(households) > 1)
        for source, n in households.items()
    )
    caveat = " Results may differ once they are learnt." * ("attributes" in households)
    return f"{opening} were {', and '.join(each)}.{caveat}"


def about_fallbacks(by_arm: dict[str, Fallback]) -> str:
    said = [
        f"“{arm}” fell back on {own.otherwise}"
        + f" for {own.lists:,} of {own.of:,} households" * (own.lists < own.of)
        for arm, own in by_arm.items()
        if own.lists
    ]
    if not said:
        return "Every ranker that learns from other households had enough of them." * bool(by_arm)
    return (
        f"With too few other households to learn from, {'; '.join(said)}. "
        "Those lists test the fallback, and not the learnt method."
    )


def about_moderation(scale: str, result: Moderation, outcome: Outcome) -> str:
    name = words(scale)
    clear = [e for e in result.effects if result.corrected[e.term.name] < ALPHA]
    if not clear:
        nearly = any(effect.test.p < ALPHA for effect in result.effects)
        return (
            f"No clear sign was found that the arms' effect on {outcome.name} depends on {name}."
            + " What there is does not survive the correction." * nearly
        )
    said = []
    for effect in clear:
        subject = "arms' effect" if effect.term.name == "arm" else f"effect of {effect.term.name}"
        said.append(f"The {subject} on {outcome.name} depended on {name}.")
        if effect.term.levels:
            pair = min(effect.differences, key=lambda each: each.estimate.p)
            gains = pair.estimate.value > (1 if outcome.counts else 0)
            one, other = pair.contrast.pairs[0][:: 1 if gains else -1]
            said.append(
                f"{'Most clearly, with' if effect.differences[1:] else 'With'} higher {name}, "
                f"{outcome.name} rose for “{one}” relative to “{other}”."
            )
    return " ".join(said)


def about_fading(result: Fading) -> str:
    if not isinstance(result.slope, Regression):
        return ""
    time = result.slope.estimates["time"]
    said = [
        f"The longer ago a measure was done, the {'higher' if time.value > 0 else 'lower'} it was "
        f"rated: by {number(abs(time.value))} points for each step in time."
        if time.p < ALPHA
        else "No clear overall link was found between a rating and the time since doing it."
    ]
    if isinstance(result.by_standing, Regression):
        high, low, gap = (result.by_standing.estimates[name] for name in ("high", "low", "gap"))
        if gap.p >= ALPHA:
            said.append("High- and low-rated measures did not clearly draw together or apart.")
        elif gap.value > 0:
            said.append("High- and low-rated measures drew apart with time.")
        elif high.high < 0 < low.low:
            said.append("Both regressed toward the mean: high-rated ones fell, and low-rated rose.")
        else:
            said.append(
                "High- and low-rated measures drew together with time, but it is not clear that "
                "both moved toward the mean."
            )
    return " ".join(said)


def about_order(result: Order, outcome: Outcome) -> str:
    if result.test.p >= ALPHA:
        return f"No clear sign was found that {outcome.name} depended on the turn."
    return (
        f"{outcome.title} depended on the turn. Counterbalancing spreads that over the arms, "
        "unless one arm carries over into the next more than another does."
    )


def about_baseline(by_arm: dict[str, Summary], design: Design) -> str:
    baseline = design.arms[0].name
    others = {arm: own.mean for arm, own in by_arm.items() if arm != baseline}
    if not others:
        return ""
    each = ", ".join(f"{bounded(mean)} for “{arm}”" for arm, mean in others.items())
    said = f"The mean rank correlation with the order of “{baseline}” was {each}."
    if alike := [f"“{arm}”" for arm, mean in others.items() if mean >= SAME_ORDER]:
        said += (
            f" So {' and '.join(alike)} showed all but the same order as “{baseline}”, and a "
            "comparison with it says little about personalising."
        )
    return said


def about_carrying_out(result: CarriedOut, design: Design) -> str:
    each = "for each shop" if design.assignment.within_subjects else "each"
    each = "for each member" if has_members(design) else each
    opening = f"Households reported {number(_overall(result.assigned))} new measures {each}"
    if result.respondents == result.assigned:
        return f"{opening}. All of them answered."
    said = [f"{opening}, if those who did not answer did none."]
    if isinstance(result.respondents, Comparison):
        said.append(f"Those who answered reported {number(_overall(result.respondents))}.")
    if isinstance(result.weighted, Weighted):
        mean = _overall(result.weighted.comparison, result.assigned)
        said.append(f"If the others were like similar respondents, the mean is {number(mean)}.")
    if isinstance(result.bounds, list) and result.bounds:
        sure = [b.contrast.label for b in result.bounds if b.least.low > 0 or b.most.high < 0]
        said.append(
            f"Whatever those who did not answer did, this difference holds: {'; '.join(sure)}."
            if sure
            else "Without an assumption about those who did not answer, no difference between "
            "the arms is established."
        )
    return " ".join(said)


def _overall(comparison: Comparison, sizes: Comparison | None = None) -> float:
    n = [arm.n for arm in (sizes or comparison).arms]
    return sum(k * arm.mean.value for k, arm in zip(n, comparison.arms, strict=True)) / sum(n)


def about_implementation(result: Implementation) -> str:
    done = percent(result.measures["implemented"].mean())
    harder = {1: "more", -1: "less"}.get(_direction(result.difficulty))
    abler = {1: "more", -1: "less"}.get(_direction(result.ability))
    return " ".join(
        [
            f"Of the chosen measures that were reported on, {done} were carried out.",
            f"Harder measures were carried out {harder} often."
            if harder
            else "No clear link with their difficulty was found.",
            f"Households of higher ability carried a measure out {abler} often."
            if abler
            else "No clear link with the household's ability was found.",
        ]
    )


def _direction(ratio: Estimate) -> int:
    return (ratio.low > 1) - (ratio.high < 1)


def about_exclusions(findings: list[Finding], with_excluded: list[Finding]) -> str:
    changed = [
        f"{term} on {kept.outcome.name}"
        for kept, every in zip(findings, with_excluded, strict=True)
        for term in kept.corrected.keys() & every.corrected.keys()
        if (kept.corrected[term] < ALPHA) != (every.corrected[term] < ALPHA)
    ]
    if not changed:
        return "With the excluded put back, the same comparisons by arm are significant."
    listed = "; ".join(sorted(changed))
    return f"Significance depends on the exclusions for the effect of {listed}."


def about_refit(
    refit: Refit, shown: Comparison | NoResult, carrying_out: Implementation | NoResult | None
) -> str:
    def verdict(effect: Effect) -> int:
        first = effect.differences[0].estimate.value
        return (effect.test.p < ALPHA) * (1 if first > 0 or effect.differences[1:] else -1)

    same = {}
    if isinstance(shown, Comparison) and isinstance(refit.difficulty, Comparison):
        for before, after in zip(shown.effects, refit.difficulty.effects, strict=True):
            same[f"the effect of {before.term.name}"] = verdict(before) == verdict(after)
    if isinstance(carrying_out, Implementation) and isinstance(
        refit.implementation, Implementation
    ):
        ratios = (carrying_out.difficulty, refit.implementation.difficulty)
        same["whether harder measures were done less"] = len(set(map(_direction, ratios))) == 1
    agreement = f"The two scales' difficulties correlate {bounded(refit.correlation)}."
    if changed := [what for what, holds in same.items() if not holds]:
        listed = " and ".join(changed)
        return f"{agreement} Before correction, significance depends on the scale for {listed}."
    return agreement + " Before correction, the same effects are significant on both." * bool(same)


def about_questionnaire(result: Reliability) -> str:
    alphas = {name: each for name, each in result.alphas.items() if isinstance(each, Alpha)}
    weak = [words(name) for name, each in alphas.items() if each.value < GOOD_ALPHA]
    said = [
        f"Consistency is under the usual .70 for {', '.join(weak)}."
        if weak
        else "The scales shown reach the usual .70 for consistency."
    ]
    if isinstance(result.factors, Factors):
        factors, overlaps = result.factors.by_scale, result.factors.overlaps
        if loose := [words(name) for name, factor in factors.items() if factor.ave < GOOD_AVE]:
            said.append(f"The AVE is under the usual .50 for {', '.join(loose)}.")
        alike = [" and ".join(map(words, each.scales)) for each in overlaps if not each.distinct]
        if alike:
            said.append(f"These are hard to tell apart: {'; '.join(alike)}.")
        elif overlaps:
            said.append("The scales can be told apart.")
    return " ".join(said)
