# R's side of each comparison: Rscript peers.R TASK FILE...
# It prints the seconds that the work took, without loading, then its answers.
suppressMessages({library(survival); library(pROC); library(flexsurv); library(glmnet); library(parallel)})

read_npy <- function(path) {
  file <- file(path, "rb")
  on.exit(close(file))
  readBin(file, "raw", 8)
  header <- rawToChar(readBin(file, "raw", readBin(file, "integer", size = 2)))
  shape <- as.integer(strsplit(sub(".*\\((.*)\\).*", "\\1", header), ",")[[1]])
  matrix(readBin(file, "double", prod(shape)), shape[1])
}

danhi <- function(designs) {
  jobs <- expand.grid(age = 26:75, design = seq_along(designs))
  predictors <- lapply(designs, function(design) design[, -ncol(design)])
  unlist(mcmapply(function(age, design) {
    older <- as.integer(designs[[design]][, ncol(designs[[design]])] >= age)
    fit <- glm.fit(predictors[[design]], older, family = binomial())
    curve <- roc(older, fit$fitted.values, levels = 0:1, direction = "<", auc = FALSE)
    c(fit$coefficients, curve$thresholds[which.max(curve$sensitivities + curve$specificities)])
  }, jobs$age, jobs$design, SIMPLIFY = FALSE, mc.cores = 2))
}

tasks <- list(
  cox = function(time, event, x) {
    fit <- coxph(Surv(time, event) ~ x, y = FALSE)
    c(coef(fit), sqrt(diag(vcov(fit))))
  },
  concordance = function(time, event, x) {
    fit <- concordancefit(Surv(time, event), x[, 1], reverse = TRUE)
    c(fit$concordance, sqrt(fit$var))
  },
  auc = function(time, event, x) {
    curves <- lapply(1:2, function(column) roc(event, x[, column], levels = 0:1, direction = "<"))
    c(sapply(curves, auc), roc.test(curves[[1]], curves[[2]])$statistic)
  },
  gompertz = function(time, event, x) {
    people <- data.frame(time, event, age = (x[, 1] - 50) / 10, x[, -1])
    first <- flexsurvreg(Surv(time, event) ~ age, data = people, dist = "gompertz", hessian = FALSE)
    second <- flexsurvreg(reformulate(names(people)[-(1:2)], "Surv(time, event)"), data = people,
                          dist = "gompertz", hessian = FALSE, fixedpars = 3,
                          inits = c(first$res[, "est"], rep(0, ncol(x) - 1)))
    coef(second)[-(1:3)] / (coef(first)[["age"]] / 10)
  },
  lasso = function(time, event, x) {
    fit <- cv.glmnet(x, Surv(time, event), family = "cox", lambda = exp(seq(-2.5, -6, by = -0.125)),
                     foldid = (seq_along(time) - 1) %% 5 + 1)
    c(fit$cvm, as.matrix(coef(fit$glmnet.fit))[, length(fit$lambda)])
  }
)

arguments <- commandArgs(TRUE)
tables <- lapply(arguments[-1], read_npy)
time <- tables[[1]][, 1]
event <- tables[[1]][, 2]
x <- tables[[1]][, -(1:2)]
seconds <- system.time(
  answers <- if (arguments[1] == "danhi") danhi(tables) else tasks[[arguments[1]]](time, event, x)
)[["elapsed"]]
cat(format(c(seconds, answers), digits = 15), "\n")
