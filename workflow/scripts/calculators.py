from bioclocks.clocks.registry import Untrained, load_model
from bioclocks.pages.calculator import calculator_page, page_without_model
from bioclocks.pipeline.job import job

with job(snakemake) as pages:
    for page, model, title in zip(pages, snakemake.input.models, snakemake.params.titles, strict=True):
        try:
            text = calculator_page(load_model(model))
        except Untrained as error:
            text = page_without_model(title, str(error))
        page.write_text(text, encoding="utf-8")
