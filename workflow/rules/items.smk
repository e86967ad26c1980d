for batch in batches.analysis_batches(layout):

    # Cohorts, models and scores -> {section}/tables/{item}.csv and {section}/figures/{item}.csv
    rule:
        name:
            f"analyse_{batch.name}"
        input:
            batch.inputs,
        output:
            batch.outputs,
        log:
            f"{LOGS}/analyse/{batch.name}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(1000, 12),
            runtime=growing(20, 0.06),
        params:
            batch=batch,
            fingerprints=watching_steps(batch, "analyse.py"),
            folder=layout.folder,
        script:
            "../scripts/analyse.py"


for batch in batches.drawing_batches(layout):

    # {section}/figures/{item}.csv, and nothing else -> {item}.pdf and {item}.png
    rule:
        name:
            f"draw_{batch.name}"
        input:
            batch.inputs,
        output:
            list(map(reported_if_png, batch.outputs)),
        log:
            f"{LOGS}/draw/{batch.name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=600,
            runtime=10,
        params:
            batch=batch,
            fingerprints=watching_steps(batch, "draw.py"),
            folder=layout.folder,
        script:
            "../scripts/draw.py"


rule workbook:
    """A section's tables in one Excel file."""
    input:
        lambda w: layout.tables(w.section),
    output:
        report(f"{OUT}/{{section}}/tables.xlsx", category="{section}", labels={"item": "all tables"}),
    log:
        f"{LOGS}/{{section}}/workbook.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        settings=lambda w: {"titles": [item.title for item in layout.items(w.section) if not item.is_figure]},
        code=code_fingerprint("workbook.py"),
    script:
        "../scripts/workbook.py"
