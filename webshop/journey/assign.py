"""Assignment to an arm, and the list that follows from it."""

from webshop.designs.schema import Arm
from webshop.journey.draws import Purpose, generator
from webshop.models.database import db, now
from webshop.models.participants import Trial
from webshop.models.plans import answers, profile
from webshop.models.studies import Study
from webshop.recommenders import RANKERS, three_lists
from webshop.recommenders.listing import Profile
from webshop.recommenders.prospects import prospects


def assign(trial: Trial) -> None:
    """Call inside the transaction that takes the trial into the shop."""
    household = profile(trial, answers(trial))
    study = trial.participant.study
    db.session.refresh(study, ["assigned"], with_for_update={"key_share": True})
    trial.arm, trial.assigned_at = arm_in_turn(study, study.assigned).name, now()
    study.assigned += 1
    make_list(trial, household)


def make_list(trial: Trial, household: Profile) -> None:
    arm, catalogue, scale = trial.design.arm(trial.arm), trial.catalogue, trial.scale
    listing = RANKERS[arm.ranker](household, catalogue, scale, trial.design.shop.highlight)
    trial.order, trial.highlighted = listing.order, listing.highlighted
    trial.opens_at = listing.opens_at
    if arm.layout == "three-lists":
        trial.lists = three_lists.deal(listing, household, prospects(household, catalogue, scale))


def arm_in_turn(study: Study, turn: int) -> Arm:
    """Permuted blocks: each run of as many households as there are arms gets every arm once."""
    arms = study.design.arms
    block, place = divmod(turn, len(arms))
    return arms[int(generator(study, Purpose.ARMS, block).permutation(len(arms))[place])]
