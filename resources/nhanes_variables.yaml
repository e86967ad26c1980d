# CDC's variables under our names, by table. Where one was renamed, the first spelling that a file has is taken.
# Those that begin with cdc_ are read only for a study that uses them, and cannot clash with a joined file's columns.
variables:
  DEMO:
    age: [RIDAGEYR]
    sex: [RIAGENDR]
    stratum: [SDMVSTRA]
    psu: [SDMVPSU]
    ethnicity: [RIDRETH1]
    education: [DMDEDUC2]
    income_to_poverty: [INDFMPIR]
    cdc_age_months: [RIDAGEEX]
  BMX:
    bmi: [BMXBMI]
    waist: [BMXWAIST]
  BPX:
    sbp_1: [BPXSY1]
    sbp_2: [BPXSY2]
    sbp_3: [BPXSY3]
    sbp_4: [BPXSY4]
    dbp_1: [BPXDI1]
    dbp_2: [BPXDI2]
    dbp_3: [BPXDI3]
    dbp_4: [BPXDI4]
    pulse_1: [BPXPLS]
    cdc_released_sbp: [BPXSAR]
    cdc_released_dbp: [BPXDAR]
  BPXO:
    sbp_1: [BPXOSY1]
    sbp_2: [BPXOSY2]
    sbp_3: [BPXOSY3]
    dbp_1: [BPXODI1]
    dbp_2: [BPXODI2]
    dbp_3: [BPXODI3]
    pulse_1: [BPXOPLS1]
    pulse_2: [BPXOPLS2]
    pulse_3: [BPXOPLS3]
  BIOPRO:
    albumin: [LBXSAL]
    alp: [LBXSAPSI, LBDSAPSI]
    creatinine: [LBXSCR, LBDSCR]
    glucose: [LBXSGL]
    ast: [LBXSASSI]
    alt: [LBXSATSI]
    ggt: [LBXSGTSI]
    bun: [LBXSBU]
    uric_acid: [LBXSUA]
    bilirubin: [LBXSTB, LBDSTB]
    ldh: [LBXSLDSI, LBDSLDSI]
    potassium: [LBXSKSI]
    chloride: [LBXSCLSI]
    phosphate: [LBXSPH, LBDSPH]
    cdc_sodium: [LBXSNASI]
    cdc_bicarbonate: [LBXSC3SI]
    cdc_calcium: [LBDSCASI]
    cdc_total_protein: [LBDSTPSI]
    cdc_globulin: [LBDSGBSI]
    cdc_released_bun: [LBDSBUSI]
    cdc_released_glucose: [LBDSGLSI]
    cdc_released_phosphate: [LBDSPHSI]
    cdc_released_bilirubin: [LBDSTBSI]
    cdc_released_uric_acid: [LBDSUASI]
    cdc_released_creatinine: [LBDSCRSI]
    cdc_released_triglycerides: [LBDSTRSI]
  CBC:
    hemoglobin: [LBXHGB]
    lymphocyte_pct: [LBXLYPCT]
    mcv: [LBXMCVSI]
    rdw: [LBXRDW]
    wbc: [LBXWBCSI]
    rbc: [LBXRBCSI]
    monocyte_pct: [LBXMOPCT]
    neutrophil_pct: [LBXNEPCT]
    eosinophil_pct: [LBXEOPCT]
    basophil_pct: [LBXBAPCT]
    platelets: [LBXPLTSI]
    cdc_hematocrit: [LBXHCT]
    cdc_mch: [LBXMCHSI]
    cdc_mchc: [LBXMC, LBXMCHC]
    cdc_mpv: [LBXMPSI]
    cdc_lymphocyte_count: [LBDLYMNO]
    cdc_monocyte_count: [LBDMONO]
    cdc_neutrophil_count: [LBDNENO]
    cdc_eosinophil_count: [LBDEONO]
    cdc_basophil_count: [LBDBANO]
  CRP:
    crp: [LBXCRP]
  HSCRP:
    crp: [LBXHSCRP]
  HDL:
    hdl: [LBDHDL, LBXHDD, LBDHDD]
    cdc_released_hdl: [LBDHDLSI]
  TCHOL:
    total_cholesterol: [LBXTC]
    cdc_released_total_cholesterol: [LBDTCSI]
  GHB:
    hba1c: [LBXGH]
  TRIGLY:
    triglycerides: [LBXTR, LBXTLG]
    ldl: [LBDLDL]
  GLU:
    fasting_glucose: [LBXGLU]
    fasting_weight: [WTSAF2YR, WTSAFPRP]
  SPX:
    fev1_ml: [SPXNFEV1]
  BPQ:
    hypertension: [BPQ020]
  DIQ:
    diabetes: [DIQ010]
  MCQ:
    cancer: [MCQ220]
    stroke: [MCQ160F]
    heart_failure: [MCQ160B]
    coronary_disease: [MCQ160C]
    heart_attack: [MCQ160E]
    bronchitis: [MCQ160K]
    arthritis: [MCQ160A]
    emphysema: [MCQ160G]
    liver_disease: [MCQ160L]
    cdc_copd: [MCQ160O, MCQ160P]
    cdc_asthma: [MCQ010]
    cdc_anaemia: [MCQ053]
    cdc_angina: [MCQ160D]
    cdc_thyroid: [MCQ160I]
    cdc_overweight: [MCQ160J]
  HUQ:
    health: [HUQ010]
    cdc_hospital_stay: [HUQ070, HUD070, HUQ071]
    cdc_health_change: [HUQ020]
    cdc_care_visits: [HUQ050]
  SMQ:
    ever_smoked: [SMQ020]
    smokes_now: [SMQ040]
  ALQ:
    ever_drank: [ALQ110, ALQ111]
    drinking_days: [ALQ120Q, ALQ121]
    drinks: [ALQ130]
  PAQ:
    vigorous: [PAD200, PAQ650]
    moderate: [PAD320, PAQ665]
    sitting_minutes: [PAD680]
  DBQ:
    diet: [DBQ700]
  PFQ:
    cdc_limited_work: [PFQ048, PFQ049]
    cdc_walking_aid: [PFQ055, PFQ054]
    cdc_memory_problems: [PFQ056, PFQ057]
    difficulty_money: [PFQ060A, PFQ061A]
    difficulty_stooping: [PFQ060D, PFQ061D]
    difficulty_lifting: [PFQ060E, PFQ061E]
    difficulty_chores: [PFQ060F, PFQ061F]
    difficulty_meals: [PFQ060G, PFQ061G]
    difficulty_rooms: [PFQ060H, PFQ061H]
    difficulty_chair: [PFQ060I, PFQ061I]
    difficulty_bed: [PFQ060J, PFQ061J]
    difficulty_eating: [PFQ060K, PFQ061K]
    difficulty_dressing: [PFQ060L, PFQ061L]
    difficulty_standing: [PFQ060M, PFQ061M]
    difficulty_reaching: [PFQ060O, PFQ061O]
    difficulty_grasping: [PFQ060P, PFQ061P]
    difficulty_going_out: [PFQ060Q, PFQ061Q]
  ALB_CR:
    cdc_urine_albumin: [URXUMA]
    cdc_urine_creatinine: [URXUCR]
    cdc_released_urine_albumin: [URXUMASI]
    cdc_released_urine_creatinine: [URXUCRSI]
  COT:
    cdc_cotinine: [LBXCOT]
  IRON:
    cdc_iron: [LBDIRNSI]
    cdc_tibc: [LBDTIBSI]
    cdc_transferrin_saturation: [LBXPCT, LBDPCT]
  NUTRIENTS:
    cdc_ferritin: [LBDFERSI]
    cdc_folate: [LBDFOLSI]
    cdc_vitamin_b12: [LBDB12SI]
  SSBNP_A:
    cdc_nt_probnp: [SSBNP]
  SSCARD_A:
    cdc_cystatin_c: [SSCYST]
  VID:
    cdc_vitamin_d: [LBDVIDMS, LBXVIDMS]
  TST:
    cdc_shbg: [LBXSHBG]
  KIQ_U:
    cdc_weak_kidneys: [KIQ020, KIQ022]
  OSQ:
    cdc_broken_hip: [OSQ010A]
    cdc_broken_wrist: [OSQ010B]
    cdc_broken_spine: [OSQ010C]
    cdc_osteoporosis: [OSQ060]

# The stems that a table had in other cycles, by their letters.
renamed:
  BIOPRO: {A: LAB18, BC: L40}
  CBC: {A: LAB25, BC: L25}
  CRP: {A: LAB11, BC: L11}
  HDL: {A: LAB13, BC: L13}
  TCHOL: {A: LAB13, BC: L13}
  GHB: {A: LAB10, BC: L10}
  TRIGLY: {A: LAB13AM, BC: L13AM}
  GLU: {A: LAB10AM, BC: L10AM}
  ALB_CR: {A: LAB16, BC: L16}
  COT: {A: LAB06, B: L06, C: L06COT, EFG: COTNAL}
  IRON: {A: LAB06, B: L40FE}
  NUTRIENTS: {A: LAB06, B: L06}
  KIQ_U: {A: KIQ}

# The answers of which LinAge2 counts each yes. The first decides which cycles have the count.
conditions:
  [cdc_weak_kidneys, hypertension, diabetes, cdc_asthma, cdc_anaemia, arthritis, coronary_disease, cdc_angina,
   heart_attack, stroke, emphysema, cdc_thyroid, cdc_overweight, bronchitis, liver_disease, cancer, cdc_broken_hip,
   cdc_broken_wrist, cdc_broken_spine, cdc_osteoporosis, cdc_memory_problems, cdc_hospital_stay]

# The letters of the cycles that have a table or a variable, where not all do.
only_in:
  BPX: ABCDEFGHIJ
  BPXO: PL
  CRP: ABCDEF
  HSCRP: IJPL
  SPX: EFG
  DBQ: DEFGHIJP
  PFQ: ABCDEFGHIJ
  bronchitis: ABCDEFGHIJ
  emphysema: ABCDEFGHIJ
  vigorous: ABCDEFGHIJP
  moderate: ABCDEFGHIJP
  sitting_minutes: EFGHIJPL
  cdc_copd: HIJPL
  cdc_hospital_stay: ABCDEFGHIJP
  cdc_health_change: ABCDEFGHIJ
  cdc_care_visits: ABCDEFG
  SSBNP_A: ABC
  SSCARD_A: ABC
  VID: BCDEFGHIJL
  TST: HI
  # The rest are taken only where LinAge2 can be scored.
  IRON: AB
  NUTRIENTS: AB
  KIQ_U: AB
  OSQ: AB
  cdc_thyroid: A
  cdc_overweight: AB
  cdc_age_months: AB
  cdc_released_bun: AB
  cdc_released_glucose: AB
  cdc_released_phosphate: AB
  cdc_released_bilirubin: AB
  cdc_released_uric_acid: AB
  cdc_released_creatinine: AB
  cdc_released_triglycerides: AB
  cdc_released_sbp: AB
  cdc_released_dbp: AB
  cdc_released_hdl: AB
  cdc_released_total_cholesterol: AB
  cdc_released_urine_albumin: AB
  cdc_released_urine_creatinine: AB

# Files whose cycles their names do not show.
spans:
  SSANA_A: &first_three [1999, 2001, 2003]
  SSANA2_A: *first_three
  SSBNP_A: *first_three
  SSCARD_A: *first_three
  SSCMVG_A: *first_three
  SSDFS_A: *first_three
  SSTROP_A: *first_three
  SSUCSH_A: *first_three
  SSHCV_E: [2007, 2009, 2011]
  SSNH4THY: [2001]
  PFC_POOL: [2001]

# CDC's [slope, intercept] for assay changes: creatinine to the standard, 2017 back to the old analyser.
# They go by first year, so 2017-March 2020 has those of 2017.
calibrations:
  1999:
    creatinine: [1.013, 0.147]
  2005:
    creatinine: [0.978, -0.016]
  2017:
    albumin: [1.044, 0.01128]
    ast: [1.018, 3.762]
    alt: [1.013, 2.688]
    ggt: [0.8042, 2.363]
    creatinine: [1.051, -0.06945]
    bun: [1.001, 0.4488]
    uric_acid: [0.9323, 0.2326]
    ldh: [0.8568, 2.062]
