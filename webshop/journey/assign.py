"""Assignment to an arm, and the list that follows from it."""

from statistics import NormalDist

from webshop.catalogue.scale import Scale
from webshop.designs.orders import block
from webshop.journey.draws import Purpose, generator
from webshop.models.database import db, now
from webshop.models.participants import Trial
from webshop.models.plans import answers, profile
from webshop.recommenders import RANKERS, three_lists
from webshop.recommenders.listing import Profile
from webshop.recommenders.prospects import prospects


def assign(trial: Trial) -> None:
    """Call inside the transaction that takes the trial into the shop."""
    household, participant = profile(trial, answers(trial)), trial.participant
    if trial.position == 1:
        study = participant.study
        db.session.refresh(study, ["assigned", "turns"], with_for_update={"key_share": True})
        participant.arms = participant.arms or draw_arms(
            trial, household.ability
        )  # or by link or list
        study.assigned += 1
    trial.arm, trial.assigned_at = participant.arms[trial.position - 1], now()
    make_list(trial, household)


def make_list(trial: Trial, household: Profile) -> None:
    arm, catalogue, scale = trial.design.arm(trial.arm), trial.catalogue, trial.scale
    listing = RANKERS[arm.ranker](household, catalogue, scale, trial.design.shop.highlight)
    trial.order, trial.highlighted = listing.order, listing.highlighted
    trial.opens_at = listing.opens_at
    if arm.layout == "three-lists":
        trial.lists = three_lists.deal(listing, household, prospects(household, catalogue, scale))


def draw_arms(trial: Trial, ability: float) -> list[str]:
    """In permuted blocks, each run of a block's length gets all that is in the block once."""
    study, assignment = trial.participant.study, trial.design.assignment
    options = block(trial.design)
    if assignment.method == "random":
        rng = generator(study, Purpose.RANDOM_ARM, trial.participant.number)
        return options[int(rng.integers(len(options)))]
    turn, stratum = study.assigned, []
    if assignment.strata > 1:
        stratum = [stratum_of(ability, trial.scale, assignment.strata)]
        turn = study.turns.get(str(stratum[0]), 0)
        study.turns = study.turns | {str(stratum[0]): turn + 1}
    number, place = divmod(turn, len(options))
    order = generator(study, Purpose.ARMS, number, *stratum).permutation(len(options))
    return options[int(order[place])]


def stratum_of(ability: float, scale: Scale, strata: int) -> int:
    share_below = NormalDist(scale.ability_mean, scale.ability_sd).cdf(ability)
    return 1 + min(int(share_below * strata), strata - 1)
