# NHANES III as the table `NHANES3` of R's BioAge package, written out with write.csv.
label: NHANES III
population: nhanes3
columns:
  id: sampleID
  age: age
  sex: {column: gender, male: 1, female: 2}
  # BioAge's `status` counts only deaths of age-related or unknown cause within 20 years, and its `time` stops
  # there. For all causes, anyone with a cause of death has died too, and follow-up runs from the interview.
  follow_up: {column: permth_int, unit: months}
  died: {column: [status, ucod_leading], at_least: 1}
  cause:
    {column: ucod_leading, heart: 1, cancer: 2, respiratory: 3, extrinsic: 4, cerebrovascular: 5, alzheimer: 6, diabetes: 7}
  top_coded: {column: age, at_least: 90}
  self_rated_health: {column: health, values: {1: 1, 2: 1, 3: 2, 4: 3, 5: 4}}
  bmi: bmi
  waist: waist
  sbp: sbp
  dbp: dbp
  fev1: {column: fev, unit: mL}
  albumin: {column: albumin, unit: g/dL}
  alp: alp
  bun: {column: bun, unit: mg/dL}
  creatinine: {column: creat, unit: mg/dL}
  glucose: {column: glucose, unit: mg/dL}
  bilirubin: {column: ttbl, unit: mg/dL}
  uric_acid: {column: uap, unit: mg/dL}
  ggt: ggt
  crp: {column: crp, unit: mg/dL}
  hba1c: {column: hba1c, unit: "%"}
  hdl: {column: hdl, unit: mg/dL}
  total_cholesterol: {column: totchol, unit: mg/dL}
  lymphocyte_pct: lymph
  monocyte_pct: monopa
  mcv: mcv
  rbc: rbc
  rdw: rdw
  wbc: wbc
