for batch in batches.selection_batches(layout):

    # Cross-validated LASSO-Cox: cohorts/{cohort}.parquet -> work/selections/{clock}.json
    rule:
        name:
            f"select_{batch.name}"
        input:
            batch.inputs,
        output:
            batch.outputs,
        log:
            f"{LOGS}/select/{batch.name}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(1000, 40),
            runtime=growing(10, 0.2),
        params:
            batch=batch,
            fingerprints=watching_steps(batch, "select_markers.py"),
            folder=layout.folder,
        script:
            "../scripts/select_markers.py"


for batch in batches.training_batches(layout):

    # GOLD, Light, an omics clock or comparators: cohorts/{cohort}.parquet -> models/{clock}.json
    rule:
        name:
            f"train_{batch.name}"
        input:
            batch.inputs,
        output:
            batch.outputs,
        log:
            f"{LOGS}/train/{batch.name}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(800, 50),
            runtime=growing(10, 0.1),
        params:
            batch=batch,
            fingerprints=watching_steps(batch, "train.py"),
            folder=layout.folder,
        script:
            "../scripts/train.py"


for batch in batches.given_batches(layout):

    # Published and saved models -> models/{clock}.json, so that the study's folder is complete
    rule:
        name:
            f"copy_{batch.name}"
        input:
            batch.inputs,
        output:
            batch.outputs,
        log:
            f"{LOGS}/copy/{batch.name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=200,
            runtime=1,
        params:
            batch=batch,
            fingerprints=watching_steps(batch, "given_model.py"),
            folder=layout.folder,
        script:
            "../scripts/given_model.py"
