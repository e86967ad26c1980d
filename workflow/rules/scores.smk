for batch in batches.scoring_batches(layout):

    # cohorts/{cohort}.parquet and models/{clock}.json -> work/scores/{cohort}/{clock}.parquet
    rule:
        name:
            f"score_{batch.name}"
        input:
            batch.inputs,
        output:
            batch.outputs,
        log:
            f"{LOGS}/score/{batch.name}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(1000, 0.2),
            runtime=growing(5, 0.01),
        params:
            batch=batch,
            fingerprints=watching_steps(batch, "score.py"),
            folder=layout.folder,
        script:
            "../scripts/score.py"


rule collect_scores:
    """All of a cohort's scores, side by side with its outcomes, covariates and survey design."""
    input:
        cohort=f"{OUT}/cohorts/{{cohort}}.parquet",
        scores=lambda w: [
            f"{WORK}/scores/{w.cohort}/{clock}.parquet" for clock in layout.parts[w.part].scored[w.cohort]
        ],
    output:
        table=f"{OUT}/scores/{{part}}{{cohort}}.parquet",
    log:
        f"{LOGS}/{{part}}collect/{{cohort}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000, 0.2),
        runtime=growing(5, 0.01),
    params:
        settings=lambda w: {
            "carried": layout.plan.carried(w.cohort),
            "simulated": layout.is_simulated(w.cohort, w.part),
        },
        code=code_fingerprint("collect_scores.py"),
    script:
        "../scripts/collect_scores.py"
