# Adds NHANES III to config/nhanes.yaml, for external validation:
#     snakemake --cores 2 --configfile config/nhanes.yaml config/nhanes3.yaml
# The file comes from R: write.csv(BioAge::NHANES3, gzfile("data/nhanes3.csv.gz"), row.names = FALSE)
cohorts:
  nhanes3:
    preset: nhanes3_bioage
    path: data/nhanes3.csv.gz
