# Bringing your own data: a GOLD clock on markers that are not in the dictionary.
# The cohort is real: 7,874 residents of Olmsted County (Dispenzieri et al., Mayo Clinic Proceedings 2012).
name: flchain

markers:
  kappa: {label: Kappa light chain, unit: mg/dL, transform: log}
  lambda: {label: Lambda light chain, unit: mg/dL, transform: log}

cohorts:
  flchain:
    # scikit-survival ships this table. For a file of your own, write `path: data/mine.csv` here.
    source: flchain
    label: Olmsted County
    columns:
      id: id
      age: age
      sex: sex
      follow_up: {column: futime, unit: days}
      died: death
      cause: {column: chapter, cancer: Neoplasms, extrinsic: [External Causes, Injury and Poisoning]}
      period: sample.yr
      creatinine: {column: creatinine, unit: mg/dL}
      kappa: kappa
      lambda: lambda

gold:
  cohort: flchain
  markers: [kappa, lambda, creatinine]
