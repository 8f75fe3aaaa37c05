"""Weighted matrix factorisation (Hu, Koren and Volinsky, 2008), fitted by `implicit`."""

from dataclasses import dataclass

import numpy as np

from rasch.model import Floats
from webshop.recommenders.learned.learner import Learner, Setting, Settings

# implicit reads an absent cell as a no of weight 1, and a negative one as a no of that weight.
UNASKED = -1e-6


@dataclass(frozen=True, eq=False)
class Als:
    vectors: Floats  # items x factors
    typical: Floats  # the mean person's vector, for someone who has said yes to nothing
    yes_weight: float
    regularisation: float

    def scores(self, answers: Floats) -> Floats:
        """The least-squares step that implicit takes for a person."""
        items, size = self.vectors.shape
        yes = self.yes_weight * (answers == 1)
        products = (self.vectors[:, :, None] * self.vectors[:, None]).reshape(items, -1)
        gram = ((yes + (answers == 0)) @ products).reshape(-1, size, size)
        gram += self.regularisation * np.eye(size)
        people = np.linalg.solve(gram, (yes @ self.vectors)[:, :, None])[:, :, 0]
        people[~yes.any(axis=1)] = self.typical  # theirs is zero, which would tie every item
        found: Floats = people @ self.vectors.T
        return found


def train(answers: Floats, settings: Settings, seed: int) -> Als:
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    weight, regularisation = settings["yes_weight"], settings["regularisation"]
    cells = np.where(np.isnan(answers), UNASKED, weight * answers)
    with threadpool_limits(1, "blas"):  # as implicit asks
        fitted = AlternatingLeastSquares(
            min(int(settings["factors"]), answers.shape[1]),
            regularisation,
            num_threads=1,
            random_state=seed,
        )
        fitted.fit(csr_matrix(cells.astype(np.float32)), show_progress=False)
    people, vectors = fitted.user_factors.astype(float), fitted.item_factors.astype(float)
    # One penalty for all would pull a seldom asked item to zero, which is "no". So such an item's
    # last step is taken again, with a penalty in proportion to its answers.
    asked = ~np.isnan(answers)
    counts = asked.sum(axis=0)
    for item in np.flatnonzero((counts > 0) & (counts < counts.max())):
        who, yes = people[asked[:, item]], answers[asked[:, item], item]
        penalty = regularisation * counts[item] / counts.max() * np.eye(people.shape[1])
        gram = who.T * np.where(yes, weight, 1) @ who
        vectors[item] = np.linalg.solve(gram + penalty, weight * yes @ who)
    return Als(vectors, people.mean(axis=0), weight, regularisation)


LEARNER = Learner(
    "Matrix factorisation by alternating least squares, from the implicit library.",
    train,
    gives_probabilities=False,
    settings={
        "factors": Setting(8, 2, 32),
        "regularisation": Setting(10.0, 0.1, 100.0),
        "yes_weight": Setting(1.0, 0.3, 10.0),
    },
)
