name: stored
seed: 3
nhanes_dir: cdc
markers:
  kappa: {label: Kappa, unit: mg/dL, transform: log}
cohorts:
  us: {source: nhanes}
  made: {simulate: {design: biobank, people: 500, ages: [40, 70], proteins: 30}}
  clinic:
    path: clinic.xlsx
    sheet: visits
    dates: day_first
    missing: [-9]
    join: {lab: {path: lab.csv, id: patient, encoding: cp1252}}
    columns:
      id: pid
      age: age
      sex: {column: SEX, male: 1, female: 2}
      visit: {column: seen, unit: date}
      follow_up: {start: seen, death: dead, censor_date: 2020-12-31}
      cause: icd10
      hypertension: {column: htn, present: [1], absent: [2]}
      sbp: {column: [bp1, bp2], valid: [50, 300]}
      crp: {column: lncrp, unit: mg/dL, stored_as: log1p}
      creatinine: {column: creat, unit: umol/L}
      glucose: {column: glu, unit: mmol/L, check_unit: false}
      kappa: kappa
      frailty: {falls: {column: falls, at_least: 1}}
    visits: {baseline: first, second_wave: [2, 6]}
    events: {stroke: {date: stroke_date, prevalent: had_stroke}}
    covariates: {centre: {column: site, reference: north}}
    survey: {weight: w, stratum: s, cluster: c}
    metabolites: {path: nmr.csv, layout: nightingale}
split: {train: 0.8}
evaluation: {horizon: 10, horizon_reached_at: 9, min_events: 20, suppress_below: 5}
danhi: {cohort: us, sexes: female, model_ages: [30, 70], glucose: glucose, extrinsic_deaths: censor}
gold:
  cohort: us
  markers: selection
  method: cox
  limits: false
  selection: {lambda: 0.01, l1_ratio: 0.5}
  omics: {lambda: lambda.mid, max_missing: 0.2}
  external: [clinic]
study: {cohort: clinic, clocks: [light], strata: centre, exposures: [hypertension], time_scale: age, imputations: 5}
evidence: false
