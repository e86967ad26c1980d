from bioclocks.figures.page import draw_figure
from bioclocks.figures.tables import read_table
from bioclocks.pipeline.job import job

with job(snakemake) as (pdf, png):
    draw_figure(read_table(snakemake.input[0]), **snakemake.params.settings, pdf=pdf, png=png)
