# The simulator's national screening.
columns:
  id: id
  age: age
  sex: sex
  follow_up: {column: days, unit: days}
  died: died
  cause: icd10
  potential_follow_up: potential_years
  hypertension: hypertension
  diabetes: diabetes
  cancer: cancer
  stroke: stroke
  bmi: bmi
  waist: waist
  sbp: sbp
  dbp: dbp
  fasting_glucose: {column: fasting_glucose, unit: mg/dL}
  hdl: {column: hdl, unit: mg/dL}
  ldl: {column: ldl, unit: mg/dL}
  triglycerides: {column: triglycerides, unit: mg/dL}
  hemoglobin: {column: hemoglobin, unit: g/dL}
  ast: ast
  alt: alt
  ggt: ggt
  creatinine: {column: creatinine, unit: mg/dL}
