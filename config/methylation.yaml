# Adds CDC's methylation clocks of 1999-2002 to config/leaderboard.yaml.
# The file is dnmepi.sas7bdat, from https://wwwn.cdc.gov/nchs/nhanes/dnam/
# Its PhenoAge and LinAge are methylation clocks, not the blood-test clocks of those names.
cohorts:
  nhanes:
    join:
      methylation: {path: data/dnmepi.sas7bdat, id: SEQN}
    scores:
      grimage2: {column: GrimAge2Mort, label: DNAm GrimAge2}
      grimage: {column: GrimAgeMort, label: DNAm GrimAge}
      dnam_phenoage: {column: methylation.PhenoAge, label: DNAm PhenoAge}
      horvath: {column: HorvathAge, label: DNAm Horvath}
      hannum: {column: HannumAge, label: DNAm Hannum}
      dnam_lin: {column: methylation.LinAge, label: DNAm Lin}
