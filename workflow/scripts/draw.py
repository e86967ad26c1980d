from bioclocks.figures.page import draw_figure, save_figure
from bioclocks.figures.tables import read_result
from bioclocks.pipeline.job import job
from bioclocks.pipeline.steps import due

with job(snakemake) as outputs:
    for step, (pdf, png) in due(snakemake, outputs):
        save_figure(draw_figure(read_result(step.files["table"][0]), **step.given), pdf, png)
