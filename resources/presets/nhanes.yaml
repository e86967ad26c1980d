# The table that `source: nhanes` builds from CDC's files. A study can also use its columns
# education, ethnicity, income_to_poverty and smoking as covariates.
label: NHANES
population: nhanes
survey: {weight: exam_weight, fasting_weight: fasting_weight, stratum: stratum, cluster: psu}
columns:
  id: id
  age: age
  sex: {column: sex, male: 1, female: 2}
  follow_up: {column: months, unit: months}
  died: died
  cause: {column: cause, heart: 1, cancer: 2, respiratory: 3, extrinsic: 4, cerebrovascular: 5, alzheimer: 6, diabetes: 7}
  causes_withheld: causes_withheld
  potential_follow_up: potential_years
  top_coded: top_coded
  period: cycle
  hypertension: hypertension
  diabetes: diabetes
  cancer: cancer
  stroke: stroke
  comorbidity:
    column: [diabetes, hypertension, heart_failure, coronary_disease, heart_attack, stroke, cancer, bronchitis]
    combine: sum
  self_rated_health: {column: health, values: {1: 1, 2: 1, 3: 2, 4: 3, 5: 4}, missing: [7, 9]}
  smoking: {column: smoking, present: current}
  heavy_drinking: heavy_drinking
  inactivity: inactivity
  poor_diet: {column: diet, present: [4, 5], missing: [7, 9]}
  sedentary: {column: sitting_minutes, at_least: 480, missing: [7777, 9999]}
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
  pulse: {column: pulse, missing: 0}
  ldh: ldh
  potassium: potassium
  chloride: chloride
  phosphate: {column: phosphate, unit: mg/dL}
  fev1: {column: fev1_ml, unit: mL}
  former_smoker: {column: smoking, values: {former: 1, current: 0, never: 0}}
  has_heart_failure: heart_failure
  has_heart_disease: [coronary_disease, heart_attack]
  has_liver_disease: liver_disease
  # An entry with a cdc_ column is read only if a clock or the `study` section uses it.
  has_lung_disease: cdc_lung_disease
  hospital_stay: cdc_hospital_stay
  walking_aid: cdc_walking_aid
  limited_work: cdc_limited_work
  memory_problems: cdc_memory_problems
  urine_albumin: {column: cdc_urine_albumin, unit: mg/L}
  urine_creatinine: {column: cdc_urine_creatinine, unit: mg/dL}
  cotinine: {column: cdc_cotinine, unit: ng/mL}
  frailty:
    hypertension: hypertension
    diabetes: diabetes
    cancer: cancer
    stroke: stroke
    heart_failure: heart_failure
    coronary_disease: coronary_disease
    heart_attack: heart_attack
    bronchitis: bronchitis
    arthritis: arthritis
    emphysema: emphysema
    liver_disease: liver_disease
    poor_health: {column: health, present: [4, 5], missing: [7, 9]}
    difficulty_money: {column: difficulty_money, <<: &difficulty {present: [2, 3, 4], missing: [5, 7, 9]}}
    difficulty_stooping: {column: difficulty_stooping, <<: *difficulty}
    difficulty_lifting: {column: difficulty_lifting, <<: *difficulty}
    difficulty_chores: {column: difficulty_chores, <<: *difficulty}
    difficulty_meals: {column: difficulty_meals, <<: *difficulty}
    difficulty_rooms: {column: difficulty_rooms, <<: *difficulty}
    difficulty_chair: {column: difficulty_chair, <<: *difficulty}
    difficulty_bed: {column: difficulty_bed, <<: *difficulty}
    difficulty_eating: {column: difficulty_eating, <<: *difficulty}
    difficulty_dressing: {column: difficulty_dressing, <<: *difficulty}
    difficulty_standing: {column: difficulty_standing, <<: *difficulty}
    difficulty_reaching: {column: difficulty_reaching, <<: *difficulty}
    difficulty_grasping: {column: difficulty_grasping, <<: *difficulty}
    difficulty_going_out: {column: difficulty_going_out, <<: *difficulty}
