# Korea's NHIS sample cohort 2.0: one screening for each person. Written from public scripts; it has not met
# the real files. `path` is the screening table. A study adds the paths of the tables of sex (BNC, one row
# for each person) and of birth and death (BND), and `columns.follow_up.censor_date`.
label: NHIS
population: nhis
join:
  eligibility: {}
  deaths: {}
columns:
  id: RN_INDI
  age: {column: EXMD_BZ_YYYY, born: {column: BTH_YYYY, recode: {1921LE: 1921}}}
  sex: {column: SEX, male: 1, female: 2}
  follow_up: {start: HME_YYYYMM, death: DTH_YYYYMM}
  cause: COD1
  # The questionnaire has no item for cancer.
  hypertension: Q_PHX_DX_HTN
  diabetes: Q_PHX_DX_DM
  stroke: Q_PHX_DX_STK
  bmi: {column: G1E_BMI, missing: 0}
  waist: {column: G1E_WSTC, missing: [0, 999]}
  sbp: {column: G1E_BP_SYS, missing: 0}
  dbp: {column: G1E_BP_DIA, missing: 0}
  fasting_glucose: {column: G1E_FBS, unit: mg/dL, missing: 0}
  total_cholesterol: {column: G1E_TOT_CHOL, unit: mg/dL, missing: 0}
  hdl: {column: G1E_HDL, unit: mg/dL, missing: 0}
  ldl: {column: G1E_LDL, unit: mg/dL, missing: 0}
  triglycerides: {column: G1E_TG, unit: mg/dL, missing: 0}
  hemoglobin: {column: G1E_HGB, unit: g/dL, missing: 0}
  creatinine: {column: G1E_CRTN, unit: mg/dL, missing: 0}
  ast: {column: G1E_SGOT, missing: 0}
  alt: {column: G1E_SGPT, missing: 0}
  ggt: {column: G1E_GGT, missing: 0}
