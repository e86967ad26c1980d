# The simulator's health survey.
columns:
  id: id
  age: age
  sex: sex
  follow_up: {column: days, unit: days}
  died: died
  cause: icd10
  potential_follow_up: potential_years
  period: centre
  hypertension: hypertension
  diabetes: diabetes
  cancer: cancer
  stroke: stroke
  smoking: smoking
  heavy_drinking: heavy_drinking
  inactivity: inactivity
  poor_diet: poor_diet
  sedentary: sedentary
  comorbidity: diseases
  self_rated_health: health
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
  albumin: {column: albumin, unit: g/dL}
  alp: alp
  glucose: {column: glucose, unit: mg/dL}
  bun: {column: bun, unit: mg/dL}
  uric_acid: {column: uric_acid, unit: mg/dL}
  bilirubin: {column: bilirubin, unit: mg/dL}
  lymphocyte_pct: lymphocyte_pct
  mcv: mcv
  rdw: rdw
  wbc: wbc
  rbc: rbc
  monocyte_pct: monocyte_pct
  neutrophil_pct: neutrophil_pct
  eosinophil_pct: eosinophil_pct
  basophil_pct: basophil_pct
  platelets: platelets
  crp: {column: crp, unit: mg/L}
  total_cholesterol: {column: total_cholesterol, unit: mg/dL}
  hba1c: {column: hba1c, unit: "%"}
