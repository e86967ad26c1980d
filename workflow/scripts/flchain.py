from sksurv.datasets import load_flchain

from bioclocks.pipeline.job import job

with job(snakemake) as (table,):
    people, outcome = load_flchain()
    people.assign(death=outcome["death"], futime=outcome["futime"]).to_csv(table, index_label="id")
