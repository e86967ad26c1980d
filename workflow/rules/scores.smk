rule score:
    """One clock's scores for one cohort."""
    input:
        unpack(lambda w: layout.scoring_inputs(w.cohort, w.clock)),
    output:
        layout.path("scores:{cohort}:{clock}"),
    log:
        f"{LOGS}/score/{{cohort}}/{{clock}}.log",
    group:
        "scoring"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000, 0.2),
        runtime=growing(2, 0.01),
    params:
        settings=lambda w: {"min_age": None if w.clock == "danhi" else settings.gold.min_age},
        code=score_code,
    script:
        "../scripts/score.py"


rule collect_scores:
    """All of a cohort's scores, side by side."""
    input:
        cohort=layout.path("cohort:{cohort}"),
        scores=lambda w: [
            layout.path(f"scores:{w.cohort}:{clock}") for clock in layout.plan.scored_in(w.cohort)
        ],
    output:
        f"{OUT}/scores/{{cohort}}.parquet",
    log:
        f"{LOGS}/score/{{cohort}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000, 0.2),
        runtime=growing(5, 0.01),
    params:
        settings=lambda w: {
            "carried": list(settings.cohorts[w.cohort].covariates),
            "simulated": layout.is_simulated(w.cohort),
        },
        code=code_fingerprint("collect_scores.py"),
    script:
        "../scripts/collect_scores.py"
