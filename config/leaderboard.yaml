# Every clock on the same held-out people of NHANES. docs/leaderboard.md has the results.
# The last two sets each need a file, and run only with their own config beside this one:
#     snakemake --cores 2 --configfile config/leaderboard.yaml config/methylation.yaml config/nhanes3.yaml
name: leaderboard

# The `gold` section enters the other published clocks, and those that it trains.
clocks:
  - linage2
  - bortz
  # - my_clock.json

cohorts:
  nhanes:
    source: nhanes
    covariates:
      cause_code: cause

gold: {cohort: nhanes, paper_items: false}
evidence: false

leaderboard:
  cohort: nhanes
  baseline: gold
  sets:
    adults: {label: All adults, seeds: 5}
    linage2: &linage2
      label: LinAge2's test people
      train: period != 2001
      # Its authors left out accidental deaths, and whoever lacks an input.
      include: [40 <= age < 85, cause_code != 4 or cause_code is missing]
      baseline: linage2
      unseen_by: linage2 # it was fitted to 1999-2000
    later: {label: "Later cycles, 2009-2018", train: period < 2009}
    methylation:
      <<: *linage2
      label: Those of LinAge2's with methylation clocks
      scored_by: grimage2
      optional: true
    nhanes3: {label: NHANES III, cohort: nhanes3, optional: true}
