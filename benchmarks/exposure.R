# A study of an exposure with the survey package: Rscript exposure.R PEOPLE.csv RESAMPLES
# It fits what bioclocks.associate fits, and prints the design-based estimates with their errors.
suppressMessages({library(survey); library(splines); library(data.table)})
arguments <- commandArgs(TRUE)
people <- fread(arguments[1], data.table = FALSE)
score <- with(people, -19.90667 - 0.3359355 * albumin + 0.009506491 * 88.4 * creatinine +
  0.1953192 * glucose / 18.016 + 0.09536762 * log(crp / 10) - 0.01199984 * lymphocyte_pct + 0.02676401 * mcv +
  0.3306156 * rdw + 0.001868778 * alp + 0.05542406 * wbc + 0.08035356 * age)
people$diff <- 141.50225 + (score + log(0.0055305 * 1.51714 / 0.007692696)) / 0.090165 - people$age
people$period <- factor(people$period)
design <- svydesign(~cluster, strata = ~stratum, weights = ~weight, nest = TRUE, data = people)
design <- subset(design, age >= 20 & !is.na(exposure) & is.finite(diff))

marks <- unname(coef(svyquantile(~exposure, design, c(0.05, 0.25, 0.35, 0.5, 0.65, 0.75, 0.95), ci = FALSE)))
design <- update(design, quarter = cut(exposure, c(-Inf, marks[c(2, 4, 6)], Inf)))
design <- update(design, rank = as.integer(quarter), faster = 1 * (resid(svyglm(diff ~ age + sex, design)) > 0))
rows <- design$variables
model <- function(response, terms, others = c("age", "sex", "period")) reformulate(c(terms, others), response)
answers <- c()
keep <- function(fit, terms) answers <<- c(answers, rbind(coef(fit), SE(fit))[, seq_len(terms) + !inherits(fit, "coxph")])

for (variable in c(~exposure, ~age, ~sex, ~diff)) {
  svymean(variable, design)
  svyby(variable, ~quarter, design, svymean)
}
for (response in c("age", "diff")) regTermTest(svyglm(model(response, "quarter", NULL), design), ~quarter)$p
invisible(svychisq(~ sex + quarter, design))

forms <- c(exposure = 1, quarter = 3, rank = 1)
for (form in names(forms)) {
  keep(svyglm(model("diff", form), design), forms[[form]])
  lm(model("diff", form), rows)
}
for (form in names(forms)) {
  keep(svyglm(model("faster", form), design, family = quasibinomial()), forms[[form]])
  glm(model("faster", form), binomial(), rows)
}
death <- "Surv(years, died)"
for (form in c(names(forms), "diff")) {
  keep(svycoxph(model(death, form), design), c(forms, diff = 1)[[form]])
  coxph(model(death, form), rows)
}

spline <- model("diff", sprintf("ns(exposure, knots = c(%g, %g), Boundary.knots = c(%g, %g))",
                                marks[3], marks[5], marks[1], marks[7]))
invisible(list(svyglm(spline, design), lm(spline, rows)))
halves <- list(rows$sex == "F", rows$sex == "M")
older <- rows$age > coef(svyquantile(~age, design, 0.5, ci = FALSE))
for (half in 1:4) {
  members <- c(halves, list(!older, older))[[half]]
  within <- model("diff", "exposure", c("age", if (half > 2) "sex", "period"))
  keep(svyglm(within, design[members, ]), 1)
  lm(within, rows[members, ])
}

both <- list(model(death, "exposure"), model(death, c("exposure", "diff")))
keep(svycoxph(both[[2]], design), 2)
invisible(coxph(both[[2]], rows))
clusters <- split(unique(rows[c("stratum", "cluster")]), ~stratum)
unit <- match(paste(rows$stratum, rows$cluster), do.call(paste, do.call(rbind, clusters)))
shares <- replicate(as.integer(arguments[2]), {
  times <- unlist(lapply(clusters, function(own) {
    tabulate(sample.int(nrow(own), nrow(own) - 1, TRUE), nrow(own)) * nrow(own) / (nrow(own) - 1)
  }))
  drawn <- transform(rows, weight = weight * times[unit])[times[unit] > 0, ]
  slopes <- sapply(both, function(one) coef(coxph(one, drawn, weights = weight, robust = FALSE))[[1]])
  1 - slopes[2] / slopes[1]
})
cat(format(answers, digits = 15), "\n")
