"""The least that a result needs. The report and its R script share these."""

IN_AN_ARM = 5  # within subjects, plus the number of arms
FOR_A_SLOPE = 15  # likewise
FOR_ALPHA = 10
FOR_A_MODEL = 50
REPORTING_HOUSEHOLDS = 20
DONE_AND_NOT_DONE = 10  # measures of each
CHANCE_OF_ANSWERING = 0.01  # below it, one respondent would stand for over a hundred

RATING_HOUSEHOLDS = 30  # that each rated two or more measures that they have done
RATINGS_FOR_A_STANDING = 3  # of a measure, in the other half of the households

ANSWERS_TO_REFIT = 10  # for a measure
CHOICES_REFITTED = 0.8
# The same for every measure, so it owes nothing to the scale shown. It keeps an all-yes one finite.
REFIT_PRIOR_SD = 3.0

JACKKNIFE_GROUPS, JACKKNIFE_REFITS = 30, 27  # of which so many must have a solution
JACKKNIFE_UP_TO = 2_000  # households; beyond, the estimator's own errors serve
