# Fits the models in FOLDER/cases.json with lavaan, and writes FOLDER/results.json.
suppressMessages(library(lavaan))
setwd(commandArgs(TRUE)[1])
one <- function(case) {
  data <- read.csv(case$data)
  warned <- character()
  fit <- withCallingHandlers(
    sem(case$model, data, ordered = unlist(case$ordered), bad.marker.crit = 0),
    warning = function(w) {
      warned <<- c(warned, conditionMessage(w))
      invokeRestart("muffleWarning")
    }
  )
  rows <- parameterEstimates(fit)
  for (type in c("std.all", "std.nox")) {
    standard <- standardizedSolution(fit, type = type)
    rows[[type]] <- standard$est.std
    rows[[paste0("se.", type)]] <- standard$se
  }
  list(
    estimates = rows, fit = as.list(fitMeasures(fit)), n = nobs(fit),
    r2 = as.list(lavInspect(fit, "r2")), warnings = I(warned)
  )
}
results <- lapply(jsonlite::read_json("cases.json"), function(case) {
  tryCatch(suppressWarnings(one(case)), error = function(e) list(error = conditionMessage(e)))
})
jsonlite::write_json(results, "results.json", auto_unbox = TRUE, digits = NA, na = "null")
