# Reruns the report of the study {{ name | r }} from the CSV files beside this script.
{% if simulated %}
# THE DATA ARE SIMULATED.
{% endif %}
# Run it in their folder, with `Rscript analysis.R`. It needs lavaan and MASS, prints its results,
# and writes them to results_from_r.csv.

# ---- The design ----

arms <- {{ (design.arms | map(attribute="name") | list or ["everyone"]) | r }}
within_subjects <- {{ design.assignment.within_subjects | r }}
has_shop <- {{ (design.arms | length > 0) | r }}
has_follow_up <- {{ followed_up | r }}
# What was assigned. Members of one household share an arm and a list, so it counts once.
unit <- {{ unit | r }}

# TRUE for a count. The first is the primary outcome.
outcomes <- c(
{% for outcome in outcomes %}
  {{ outcome.column | r }} = {{ outcome.counts | r }}{{ "," if not loop.last }}
{% endfor %}
)

skewed <- {{ outcomes | selectattr("skewed") | map(attribute="column") | list | r }}

# Each contrast has a weight for every arm's mean.
terms <- list(
{% for term in terms %}
  {{ term.name | r }} = list(
    levels = {{ term.levels | r }},
    tested = rbind({{ term.tested | map(attribute="weights") | map("r") | join(", ") }}),
    shown = list({% for each in term.shown + term.simple %}{{ each.label | r }} = {{ each.weights | r }}{{ ", " if not loop.last }}{% endfor %})
  ){{ "," if not loop.last }}
{% endfor %}
)

scales <- list(
{% for scale in design.scales %}
  {{ scale.name | r }} = {{ scale.items | list | r }}{{ "," if not loop.last }}
{% endfor %}
)
turn_round <- c({% for item, top in reversed_items.items() %}{{ item | r }} = {{ top }}{{ ", " if not loop.last }}{% endfor %})

# Variables for the model, with their value in each arm.
dummies <- list(
{% for name, coding in dummies.items() %}
  {{ name | r }} = {{ coding.values() | list | r }}{{ "," if not loop.last }}
{% endfor %}
)

# Scales that were asked before assignment. A product is one of the above times a centred score.
moderators <- {{ moderators | r }}
products <- list(
{% for name, each in products.items() %}
  {{ name | r }} = {{ [each.group, each.scale ~ "_score"] | r }}{{ "," if not loop.last }}
{% endfor %}
)

# Columns that are only described, with the arms that have them.
described <- list(
{% for column, names in described.items() %}
  {{ column | r }} = {{ names | r }}{{ "," if not loop.last }}
{% endfor %}
)
asks_since <- {{ asks_since | r }}

{% for variable, text in [("measurement", measurement), ("model", design.analysis.model)] %}
{{ variable }} <- paste(collapse = "\n", c(
{% for line in text.splitlines() %}
  {{ line | r }}{{ "," if not loop.last }}
{% endfor %}
))
{% endfor %}

# ---- The data ----

read <- function(name, text) {
  table <- read.csv(paste0(name, ".csv"), na.strings = "", encoding = "UTF-8", check.names = FALSE,
                    colClasses = setNames(rep("character", length(text)), text))
  names(table)[1] <- "participant_id"  # without the byte-order mark
  table
}
participants <- read("participants", "arm")
answers <- subset(read("answers", "measure_id"), round == 1 & !is.na(answer))
choices <- subset(read("choices", c("measure_id", "status")), round == 1)

everyone <- if (within_subjects) subset(read("trials", "arm"), round == 1) else participants
if (!within_subjects) everyone$turn <- rep(1, nrow(everyone))
everyone <- everyone[!is.na(if (has_shop) everyone$arm else everyone$ability), ]
or_zero <- function(x) ifelse(is.na(x), 0, x)
everyone <- transform(everyone,
  arm = ifelse(is.na(arm), "everyone", arm),
  answered = as.numeric(!is.na(follow_up_answered_at)),
  done_per_household = or_zero(n_implemented),
  kwh_per_household = or_zero(implemented_kwh))
everyone$unit <- everyone[[unit]]
analysed <- subset(everyone, excluded == 0)
first_members <- function(rows) rows[rows$participant_id == ave(rows$participant_id, rows$unit, FUN = min), ]

# Over the members that have the columns. A household's weight is the sum of its members'.
household_means <- function(rows, columns) {
  rows <- rows[complete.cases(rows[columns]), ]
  if (unit == "participant_id") return(rows)
  weighted <- "weight" %in% names(rows)
  weight <- if (weighted) rows[["weight"]] else rep(1, nrow(rows))
  total <- ave(weight, rows$unit, FUN = sum)
  for (column in columns) rows[[column]] <- round(ave(rows[[column]] * weight, rows$unit, FUN = sum) / total, 9)
  if (weighted) rows$weight <- total
  first_members(rows)
}

results <- NULL
note <- function(section, outcome, what, estimate, se = NA, p = NA) {
  results <<- rbind(results, data.frame(section, outcome, what, estimate, se, p, row.names = NULL))
}
attempt <- function(label, work) {
  tryCatch(work, error = function(e) { message("No result for ", label, ": ", conditionMessage(e)); NULL })
}
needs <- function(condition, why) if (!isTRUE(condition)) stop(why)

# ---- Comparing arms: a mean for each arm with a robust covariance, and contrasts of those ----

sandwich <- function(X, information, score, cluster) {
  bread <- solve(crossprod(X, X * information))
  bread %*% crossprod(rowsum(X * score, cluster)) %*% bread
}

complete_rows <- function(rows, columns) {
  rows <- household_means(rows, columns)
  if (within_subjects) rows[ave(rows$turn, rows$participant_id, FUN = length) == length(arms), ] else rows
}

arm_means <- function(rows, column, count = FALSE) {
  rows <- complete_rows(rows, column)
  y <- rows[[column]]
  X <- outer(rows$arm, arms, "==") * 1
  n <- colSums(X)
  needs(min(n) >= {{ limits.IN_AN_ARM }} + within_subjects * length(arms), "too few people in an arm")
  needs(var(y) > 0, "everyone has the same value")
  if (count) {
    needs(all(crossprod(X, y) > 0), "every count in an arm is zero")
    # Counts that vary less than a Poisson count have no finite theta, and the same means.
    fit <- tryCatch(MASS::glm.nb(y ~ 0 + X, control = glm.control(1e-10, 100)),
                    condition = function(e) glm(y ~ 0 + X, family = poisson, epsilon = 1e-10))
    weight <- fit$weights
  } else {
    weight <- if ("weight" %in% names(rows)) rows[["weight"]] else rep(1, length(y))
    fit <- glm(y ~ 0 + X, weights = weight)
  }
  V <- sandwich(X, weight, weight * residuals(fit, "working"), rows$participant_id)
  pooled <- if (column %in% skewed && !within_subjects) unname(vcov(fit))
  list(mean = unname(coef(fit)), V = V * tcrossprod(sqrt(n / (n - 1))), pooled = pooled, n = n, y = y, rows = rows)
}

# Within subjects Hotelling's test; between, Johansen's, which extends Welch's.
test <- function(means, C) {
  q <- nrow(C)
  spread <- C %*% means$V %*% t(C)
  needs(min(eigen(spread)$values) > 1e-20 * max(1, means$mean^2), "the values vary too little")
  precision <- solve(spread)
  found <- C %*% means$mean
  wald <- drop(t(found) %*% precision %*% found)
  if (within_subjects) {
    df <- means$n[1] - q
    needs(df > 0, "too few households")
    f <- wald * df / (q * (means$n[1] - 1))
  } else {
    a <- sum((diag(means$V) * diag(t(C) %*% precision %*% C))^2 / (means$n - 1))
    df <- q * (q + 2) / (3 * a)
    f <- wald / (q + 2 * a - 6 * a / (q + 2))
  }
  # A small arm often lacks a skewed outcome's rare large values, and then seems too precise.
  if (!is.null(means$pooled)) f <- min(f, drop(t(found) %*% solve(C %*% means$pooled %*% t(C), found)) / q)
  list(f = f, p = pf(f, q, df, lower.tail = FALSE))
}

rank_test <- function(means, levels) {
  level <- factor(levels[match(means$rows$arm, arms)])
  if (!within_subjects) return(kruskal.test(means$y, level))
  each <- tapply(means$y, list(means$rows$participant_id, level), mean)
  if (ncol(each) > 2) return(friedman.test(round(each, 9)))
  wilcox.test(round(each[, 2] - each[, 1], 9), exact = FALSE, correct = FALSE)
}

note_contrast <- function(section, outcome, label, means, weights) {
  p <- tryCatch(test(means, rbind(weights))$p, error = function(e) NULL)
  variance <- max(weights %*% means$V %*% weights, if (!is.null(means$pooled)) weights %*% means$pooled %*% weights)
  if (!is.null(p)) note(section, outcome, label, sum(weights * means$mean), sqrt(variance), p)
}

# A count's means and contrasts are logarithms.
compare <- function(section, rows, column, count = FALSE) attempt(paste(section, column), {
  needs(!column %in% {{ follow_up_outcomes | r }} || any(rows$answered == 1), "no follow-up is answered")
  means <- arm_means(rows, column, count)
  tests <- lapply(terms, function(term) test(means, term$tested))
  note(section, column, paste("mean:", arms), means$mean, sqrt(diag(means$V)))
  for (name in names(terms)) {
    term <- terms[[name]]
    note(section, column, paste("F:", name), tests[[name]]$f, p = tests[[name]]$p)
    for (label in names(term$shown)) note_contrast(section, column, label, means, term$shown[[label]])
    if (!is.null(term$levels) && !"weight" %in% names(rows)) {
      note(section, column, paste("ranks:", name), NA, p = rank_test(means, term$levels)$p.value)
    }
  }
})

compare_outcomes <- function(section, rows) {
  for (column in names(outcomes)) compare(section, rows, column, outcomes[[column]])
  if (is.null(results)) return(invisible())
  tests <- results[results$section == section & startsWith(results$what, "F:"), ]
  for (family in split(tests, tests$outcome == names(outcomes)[1])) {
    note(section, family$outcome, sub("F:", "Holm:", family$what), NA, p = p.adjust(family$p, "holm"))
  }
}

compare_outcomes("by arm", analysed)
if (nrow(everyone) > nrow(analysed)) compare_outcomes("with the excluded", everyone)

# ---- Order: the primary outcome less its arm's mean, with the turns in place of the arms ----

if (within_subjects) attempt("the order", {
  column <- names(outcomes)[1]
  rows <- complete_rows(analysed, column)
  rows$adjusted <- rows[[column]] - ave(rows[[column]], rows$arm) + mean(rows[[column]])
  means <- arm_means(transform(rows, arm = arms[turn]), "adjusted")
  against_first <- cbind(-1, diag(length(arms) - 1))
  found <- test(means, against_first)
  note("order", column, paste("mean: turn", seq_along(arms)), means$mean)
  note("order", column, "F: turn", found$f, p = found$p)
  note_contrast("order", column, "last vs first", means, against_first[length(arms) - 1, ])
})

# ---- Who it works for: each arm's slope for one SD of a moderator, tested as the means are ----

arm_slopes <- function(rows, column, score, count) {
  rows <- complete_rows(rows, c(column, score))
  rows <- rows[order(rows$participant_id), ]
  n <- as.vector(table(factor(rows$arm, arms)))
  needs(column != score && min(n) >= {{ limits.FOR_A_SLOPE }} + within_subjects * length(arms), "too few people in an arm")
  scores <- rows[[score]][!duplicated(rows$participant_id)]
  rows <- data.frame(arm = rows$arm, y = rows[[column]], z = (rows[[score]] - mean(scores)) / sd(scores))
  lines <- lapply(arms, function(name) {
    own <- rows[rows$arm == name, ]
    seen <- own$z[!count | own$y > 0]
    needs(length(seen) >= {{ limits.IN_AN_ARM }} && length(unique(seen)) >= 3 && var(own$y) > 0, "the values vary too little")
    fit <- glm(y ~ z, if (count) poisson else gaussian, own, epsilon = 1e-12)
    reach <- model.matrix(fit) %*% summary(fit)$cov.unscaled
    shares <- fit$weights * reach[, 2]^2
    list(slope = coef(fit)[[2]], df = sum(shares)^2 / sum(shares^2),  # Satterthwaite's
         pull = reach[, 2] * residuals(fit, "response") / sqrt(1 - hatvalues(fit)))  # HC2
  })
  pulls <- lapply(lines, `[[`, "pull")
  V <- if (within_subjects) crossprod(do.call(cbind, pulls)) else diag(sapply(pulls, crossprod))
  df <- sapply(lines, `[[`, "df")
  list(mean = sapply(lines, `[[`, "slope"), V = V, n = 1 + if (within_subjects) min(df) else df)
}

for (scale in moderators) attempt(paste("the moderator", scale), {
  slopes <- arm_slopes(analysed, names(outcomes)[1], paste0(scale, "_score"), outcomes[[1]])
  tests <- lapply(terms, function(term) test(slopes, term$tested))
  for (arm in arms) note_contrast("moderation", scale, paste("slope:", arm), slopes, 1 * (arms == arm))
  for (name in names(terms)) {
    note("moderation", scale, paste("F:", name), tests[[name]]$f, p = tests[[name]]$p)
    shown <- terms[[name]]$shown
    for (label in grep(" at ", names(shown), value = TRUE, invert = TRUE)) note_contrast("moderation", scale, label, slopes, shown[[label]])
  }
})
if ("moderation" %in% results$section) {
  family <- subset(results, section == "moderation" & startsWith(what, "F:"))
  note("moderation", family$outcome, sub("F:", "Holm:", family$what), NA, p = p.adjust(family$p, "holm"))
}

# ---- What households did in each arm's own parts ----

for (column in names(described)) for (arm in described[[column]]) {
  own <- household_means(analysed[if (arm == {{ all_arms | r }}) analysed$turn == 1 else analysed$arm == arm, ], column)[[column]]
  if (length(own) > 1) note("described", column, paste(c("mean:", "SD:", "median:"), arm), c(mean(own), sd(own), median(own)))
}

# ---- Ratings against time: an intercept for each household and each measure, and clustered errors ----

over_time <- function(rows, X, contrasts = NULL) attempt("ratings against time", {
  kept <- rows$participant_id %in% rows$participant_id[duplicated(rows$participant_id)]
  rows <- rows[kept, ]
  households <- length(unique(rows$participant_id))
  needs(households >= {{ limits.RATING_HOUSEHOLDS }}, "too few households")
  centred <- function(M) apply(M, 2, function(x) x - ave(x, rows$participant_id))
  measures <- outer(rows$measure_id, unique(rows$measure_id), "==") * 1
  left <- qr.resid(qr(centred(measures)), centred(cbind(rows$rating, X[kept, , drop = FALSE])))
  Z <- left[, -1, drop = FALSE]
  n <- nrow(rows)
  spent <- ncol(measures) + ncol(X)
  needs(n > households + spent && min(eigen(crossprod(Z))$values, sum(left[, 1]^2)) >= 1e-6, "too little varies")
  fit <- lm.fit(Z, left[, 1])
  V <- sandwich(Z, 1, fit$residuals, rows$participant_id) * households / (households - 1) * (n - 1) / (n - spent)
  C <- rbind(diag(ncol(X)), contrasts)
  b <- drop(C %*% fit$coefficients)
  se <- sqrt(diag(C %*% V %*% t(C)))
  note("over time", "rating", c(colnames(X), rownames(contrasts)), b, se, 2 * pt(-abs(b / se), households - 1))
})

if (asks_since) attempt("ratings against time", {
  given <- subset(read("ratings", "measure_id"), round == 1 & participant_id %in% first_members(analysed)$participant_id & !is.na(rating + since))
  given <- given[!duplicated(given[c("participant_id", "measure_id")]), ]
  needs(nrow(given) > 0, "no one has rated a measure")
  print(table(given[c("since", "rating")]))
  done <- transform(subset(given, since > 0), time = since - 1)
  over_time(done, cbind(time = done$time))
  over_time(done, sapply(setNames(2:4, {{ times[1:] | r }}), function(since) 1 * (done$since == since)))
  # Whether a measure is high-rated comes from the other half of the households.
  half <- match(done$participant_id, sort(unique(done$participant_id))) %% 2
  done$high <- NA
  for (own in list(half == 0, half == 1)) {
    others <- split(done$rating[!own], done$measure_id[!own])
    means <- round(vapply(others[lengths(others) >= {{ limits.RATINGS_FOR_A_STANDING }}], mean, 0), 9)
    done$high[own] <- (means > median(means))[done$measure_id[own]]
  }
  ranked <- subset(transform(done, measure_id = paste(measure_id, half)), !is.na(high))
  over_time(ranked, with(ranked, cbind(high = time * high, low = time * !high)), rbind(gap = c(1, -1)))
})

# ---- What was carried out ----

carrying_out <- function(section, rows, chosen) attempt(section, {
  asked <- subset(chosen, !is.na(implemented) & status != "before")
  asked <- asked[!duplicated(asked[c("participant_id", "measure_id")]), ]
  asked <- merge(asked, rows[rows$turn == 1, c("participant_id", "unit", "ability")], by = "participant_id")
  asked <- na.omit(asked[c("unit", "implemented", "difficulty", "ability")])
  households <- length(unique(asked$unit))
  needs(households >= {{ limits.REPORTING_HOUSEHOLDS }}, "too few households")
  needs(min(sum(asked$implemented), sum(1 - asked$implemented)) >= {{ limits.DONE_AND_NOT_DONE }}, "too few measures")
  fit <- glm(implemented ~ difficulty + ability, binomial, asked, epsilon = 1e-12)
  V <- sandwich(model.matrix(fit), fit$weights, residuals(fit, "response"), asked$unit)
  se <- sqrt(diag(V) * households / (households - 1) * (nrow(asked) - 1) / (nrow(asked) - 3))[-1]
  b <- coef(fit)[-1]
  note(section, "implemented", names(b), b, se, 2 * pt(-abs(b / se), households - 1))
})

follow_up <- function(rows, suffix = "") {
  if (!has_follow_up || !any(rows$answered == 1)) return(invisible())
  section <- function(name) paste0(name, suffix)
  rows <- transform(rows, chosen = or_zero(n_chosen))
  rows$at_most <- ifelse(rows$answered == 1, rows$done_per_household, rows$chosen)
  compare(section("assigned"), rows, "done_per_household")
  compare(section("respondents"), subset(rows, answered == 1), "done_per_household")
  compare(section("at most"), rows, "at_most")
  attempt("the weights", {
    people <- subset(transform(rows, chosen = ave(chosen, participant_id, FUN = sum)), turn == 1)
    people$chance <- ave(people$answered, people$arm)
    needs(min(people$chance) > 0, "no one answered in an arm")
    if (any(modelled <- people$chance < 1)) {
      X <- with(people[modelled, ], cbind(outer(arm, unique(arm), "=="), ability, chosen))
      people$chance[modelled] <- fitted(glm(people$answered[modelled] ~ 0 + X, binomial, epsilon = 1e-12))
    }
    needs(min(people$chance) >= {{ limits.CHANCE_OF_ANSWERING }}, "the weights are unstable")
    people$members <- ave(people$chance, people$unit, FUN = length)
    weighted <- transform(rows, weight = 1 / with(people, chance * members)[match(participant_id, people$participant_id)])
    compare(section("weighted"), subset(weighted, answered == 1), "done_per_household")
  })
  for (term in terms) for (label in grep(" at ", names(term$shown), value = TRUE, invert = TRUE)) for (side in c(-1, 1)) attempt("the bounds", {
    weights <- term$shown[[label]]
    rows$filled <- ifelse(sign(weights[match(rows$arm, arms)]) == side, rows$at_most, rows$done_per_household)
    note_contrast(section(if (side < 0) "lower bound" else "upper bound"), "done_per_household", label,
                  arm_means(rows, "filled"), weights)
  })
  carrying_out(section("carrying out"), rows, choices)
}

follow_up(analysed)
if (nrow(everyone) > nrow(analysed)) follow_up(everyone, ", with the excluded")

# ---- The scale, refitted by marginal maximum likelihood with a weak prior ----

if (has_shop) attempt("the refitted scale", {
  used <- answers[answers$participant_id %in% participants$participant_id[participants$excluded == 0], ]
  used <- used[ave(used$answer, used$measure_id, FUN = length) >= {{ limits.ANSWERS_TO_REFIT }}, ]
  chosen <- choices[choices$participant_id %in% analysed$participant_id, ]
  needs(mean(chosen$measure_id %in% used$measure_id) >= {{ limits.CHOICES_REFITTED }}, "too few yes/no answers")
  wide <- tapply(used$answer, used[c("participant_id", "measure_id")], max)
  asked <- 1 * !is.na(wide)
  yes <- or_zero(wide)
  z <- seq(-6, 6, 0.2)
  k <- ncol(wide)
  # The parameters are the difficulties, and then the SD of ability.
  posterior <- function(par) {
    logit <- outer(-par[1:k], par[k + 1] * z, "+")
    joint <- exp(yes %*% logit - asked %*% log1p(exp(logit))) %*% diag(dnorm(z))
    list(total = rowSums(joint), weights = joint / rowSums(joint), chance = plogis(logit))
  }
  cost <- function(par) sum(par[1:k]^2) / (2 * {{ limits.REFIT_PRIOR_SD }}^2) - sum(log(posterior(par)$total))
  slope <- function(par) {
    at <- posterior(par)
    surprise <- crossprod(yes, at$weights) - crossprod(asked, at$weights) * at$chance
    c(rowSums(surprise) + par[1:k] / {{ limits.REFIT_PRIOR_SD }}^2, -sum(surprise %*% z))
  }
  par <- nlminb(c(rep(0, k), 1), cost, slope, control = list(iter.max = 1000, eval.max = 2000))$par
  ability <- drop(posterior(par)$weights %*% (par[k + 1] * z))

  chosen$difficulty <- par[match(chosen$measure_id, colnames(wide))]
  means <- tapply(chosen$difficulty, paste(chosen$participant_id, chosen$turn), mean, na.rm = TRUE)
  rows <- analysed
  rows$mean_difficulty <- as.vector(means[match(paste(rows$participant_id, rows$turn), names(means))])
  rows$ability <- ability[match(rows$participant_id, rownames(wide))]
  compare("refitted", rows, "mean_difficulty")
  if (has_follow_up) carrying_out("refitted", rows, chosen)
})

# ---- The questionnaire and the structural model, on each household's first shop and member ----

first <- first_members(subset(analysed, turn == 1))
for (item in names(turn_round)) first[[item]] <- turn_round[[item]] - first[[item]]
for (name in names(dummies)) first[[name]] <- dummies[[name]][match(first$arm, arms)]
for (name in names(products)) {
  score <- first[[products[[name]][2]]]
  first[[name]] <- first[[products[[name]][1]]] * (score - mean(score, na.rm = TRUE))
}

for (name in names(scales)) attempt(paste("alpha of", name), {
  ratings <- na.omit(first[scales[[name]]])
  k <- ncol(ratings)
  needs(k > 1 && nrow(ratings) >= {{ limits.FOR_ALPHA }} && min(sapply(ratings, var)) > 0, "too few or constant answers")
  note("questionnaire", name, "alpha", k / (k - 1) * (1 - sum(sapply(ratings, var)) / var(rowSums(ratings))))
})

# WLSMV's own errors are too small in a small study, so it is refitted without each group in turn.
jackknife <- function(refit, table, found) {
  groups <- {{ limits.JACKKNIFE_GROUPS }}
  group <- (seq_len(nrow(table)) - 1) %% groups
  each <- lapply(seq_len(groups) - 1, function(left_out) tryCatch({
    fit <- suppressWarnings(refit(table[group != left_out, ], se = "none", test = "none"))
    if (lavaan::lavInspect(fit, "converged")) coefficients_of(fit)$est
  }, error = function(e) NULL))
  each <- do.call(cbind, each)
  needs(ncol(each) >= {{ limits.JACKKNIFE_REFITS }}, "the solution hangs on a few households")
  if (ncol(each) < groups) message("lavaan solved ", ncol(each), " of the ", groups, " refits, so its errors may differ a little from the report's.")
  found$se <- ifelse(found$se > 0, apply(each, 1, sd) * (groups - 1) / sqrt(groups), 0)
  transform(found, pvalue = ifelse(se > 0, 2 * pt(-abs(est / se), ncol(each) - 1), NA))
}

coefficients_of <- function(fit) subset(lavaan::parameterEstimates(fit), op %in% c("=~", "~", "~~", ":="))

fit_model <- function(section, text) {
  observed <- lavaan::lavNames(lavaan::lavaanify(text), "ov")
  needs(all(observed %in% names(first)), paste("the study has no", toString(setdiff(observed, names(first)))))
  complete <- na.omit(first[observed])
  needs(nrow(complete) >= {{ limits.FOR_A_MODEL }}, "too few people")
  items <- intersect(unlist(scales), observed)
  refit <- function(table, ...) lavaan::sem(text, table, ordered = if (length(items)) items, bad.marker.crit = 0, ...)
  fit <- refit(complete)
  needs(lavaan::lavInspect(fit, "converged"), "it did not converge")
  needs(lavaan::lavInspect(fit, "post.check"), "the solution is improper")
  print(lavaan::summary(fit, fit.measures = TRUE, standardized = TRUE))
  found <- coefficients_of(fit)
  if (section == "model" && length(items) && nrow(complete) <= {{ limits.JACKKNIFE_UP_TO }}) found <- jackknife(refit, complete, found)
  note(section, found$lhs, paste(found$op, found$rhs), found$est, found$se, found$pvalue)
  names <- c(paste0(c("chisq", "df", "cfi", "tli", "rmsea"), if (length(items)) ".scaled"), "srmr")
  note(section, "fit", sub(".scaled", "", names), as.numeric(lavaan::fitMeasures(fit, names)))
  fit
}

if (nzchar(measurement)) attempt("the factor analysis", {
  standardised <- lavaan::standardizedSolution(fit_model("factor analysis", measurement))
  for (name in unique(standardised$lhs[standardised$op == "=~"])) {
    loadings <- standardised$est.std[standardised$op == "=~" & standardised$lhs == name]
    omega <- sum(loadings)^2 / (sum(loadings)^2 + sum(1 - loadings^2))
    note("questionnaire", sub("[.]$", "", name), c("omega", "AVE"), c(omega, mean(loadings^2)))
  }
})
if (nzchar(model)) invisible(attempt("the structural model", fit_model("model", model)))

if (!is.null(results)) {
  cat("\nAs in the report. For a count, means and contrasts are logarithms. The model's errors and p are\n",
      "the jackknife's where the report says so, and then differ from lavaan's own above.\n\n", sep = "")
  options(width = 200, max.print = 1e5)
  print(results, digits = 3, right = FALSE, row.names = FALSE)
}
write.csv(results, "results_from_r.csv", row.names = FALSE, na = "")
