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
  sodium: cdc_sodium
  bicarbonate: cdc_bicarbonate
  calcium: {column: cdc_calcium, unit: mmol/L}
  total_protein: {column: cdc_total_protein, unit: g/L}
  globulin: {column: cdc_globulin, unit: g/L}
  hematocrit: cdc_hematocrit
  mch: cdc_mch
  mchc: {column: cdc_mchc, unit: g/dL}
  mpv: cdc_mpv
  lymphocyte_count: {column: cdc_lymphocyte_count, unit: 10^3/uL}
  monocyte_count: {column: cdc_monocyte_count, unit: 10^3/uL}
  neutrophil_count: {column: cdc_neutrophil_count, unit: 10^3/uL}
  eosinophil_count: {column: cdc_eosinophil_count, unit: 10^3/uL}
  basophil_count: {column: cdc_basophil_count, unit: 10^3/uL}
  iron: {column: cdc_iron, unit: umol/L}
  tibc: {column: cdc_tibc, unit: umol/L}
  transferrin_saturation: cdc_transferrin_saturation
  ferritin: {column: cdc_ferritin, unit: ug/L}
  folate: {column: cdc_folate, unit: nmol/L}
  vitamin_b12: {column: cdc_vitamin_b12, unit: pmol/L}
  nt_probnp: {column: cdc_nt_probnp, unit: pg/mL}
  cystatin_c: cdc_cystatin_c
  vitamin_d: {column: cdc_vitamin_d, unit: nmol/L}
  shbg: cdc_shbg
  health_change: {column: cdc_health_change, missing: [7, 9]}
  care_visits_code: {column: cdc_care_visits, missing: [77, 99]}
  linage2_conditions: {column: cdc_linage2_conditions, keep: [7, 9]}
  # For a model that was fitted to CDC's values as they are: uncalibrated, and rounded in SI units.
  released:age: {column: cdc_exact_age, check_unit: false}
  released:bun: {column: cdc_released_bun, unit: mmol/L, check_unit: false}
  released:glucose: {column: cdc_released_glucose, unit: mmol/L, check_unit: false}
  released:phosphate: {column: cdc_released_phosphate, unit: mmol/L, check_unit: false}
  released:bilirubin: {column: cdc_released_bilirubin, unit: umol/L, check_unit: false}
  released:uric_acid: {column: cdc_released_uric_acid, unit: umol/L, check_unit: false}
  released:creatinine: {column: cdc_released_creatinine, unit: umol/L, check_unit: false}
  released:triglycerides: {column: cdc_released_triglycerides, unit: mmol/L, check_unit: false}
  released:sbp: {column: cdc_released_sbp, unit: mmHg, check_unit: false}
  released:dbp: {column: cdc_released_dbp, unit: mmHg, check_unit: false}
  released:hdl: {column: cdc_released_hdl, unit: mmol/L, check_unit: false}
  released:total_cholesterol: {column: cdc_released_total_cholesterol, unit: mmol/L, check_unit: false}
  released:urine_albumin: {column: cdc_released_urine_albumin, unit: mg/L, check_unit: false}
  released:urine_creatinine: {column: cdc_released_urine_creatinine, unit: umol/L, check_unit: false}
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
