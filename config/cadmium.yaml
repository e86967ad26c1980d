# Does blood cadmium go with faster ageing in NHANES 1999-2010, and does that mediate its effect on death?
name: cadmium
clocks: [phenoage]

cohorts:
  nhanes:
    source: nhanes
    cycles: [1999, 2001, 2003, 2005, 2007, 2009]
    tables: [LAB06, L06_B, L06BMT_C, PBCD]
    covariates:
      cadmium: {column: LBXBCD, label: Cadmium (µg/L)}
      log_cadmium: {column: LBXBCD, label: Cadmium, transform: log2}

study:
  cohort: nhanes
  include: ["age >= 20"]
  exposures: [cadmium, log_cadmium]

evidence: false
