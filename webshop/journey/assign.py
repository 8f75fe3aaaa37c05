"""Assignment to an arm."""

from statistics import NormalDist

from webshop.catalogue.scale import Scale
from webshop.designs.orders import block
from webshop.journey.draws import Purpose, generator
from webshop.models.database import now
from webshop.models.participants import Trial
from webshop.models.people import current_people_id
from webshop.models.spaces import current_space_id
from webshop.models.studies import lock_study


def assign(trial: Trial) -> None:
    """Call inside the transaction that takes the trial to the first step of its arm."""
    if trial.position == 1:
        study = trial.participant.study
        lock_study(study)
        trial.space_id, trial.people_id = current_space_id(study), current_people_id(study)
    give_arm(trial)
    trial.assigned_at = now()


def give_arm(trial: Trial) -> None:
    participant = trial.participant
    invited = participant.arms and "together" in trial.design.kinds  # takes no place in a block
    if trial.position == 1 and not invited:
        participant.arms = participant.arms or _draw_arms(trial)  # or they came by link or list
        participant.study.assigned += 1
    trial.arm = participant.arms[trial.position - 1]


def _draw_arms(trial: Trial) -> list[str]:
    """In permuted blocks, each run of a block's length gets all that is in the block once."""
    study, assignment = trial.participant.study, trial.design.assignment
    if study.preview_arm:
        return [study.preview_arm]
    options = block(trial.design)
    if assignment.method == "random":
        rng = generator(study, Purpose.RANDOM_ARM, trial.participant.number)
        return options[int(rng.integers(len(options)))]
    turn, stratum = study.assigned, []
    if assignment.strata > 1:
        stratum = [stratum_of(trial.ability or 0, trial.scale, assignment.strata)]
        turn = study.turns.get(str(stratum[0]), 0)
        study.turns = study.turns | {str(stratum[0]): turn + 1}
    number, place = divmod(turn, len(options))
    order = generator(study, Purpose.ARMS, number, *stratum).permutation(len(options))
    return options[int(order[place])]


def stratum_of(ability: float, scale: Scale, strata: int) -> int:
    share_below = NormalDist(scale.ability_mean, scale.ability_sd).cdf(ability)
    return 1 + min(int(share_below * strata), strata - 1)
