rule cohort:
    """The canonical table. It stops the run if the data disagree with the study file."""
    input:
        lambda w: layout.cohort_inputs(w.cohort),
    output:
        layout.path("cohort:{cohort}"),
        layout.path("account:{cohort}"),
    log:
        f"{LOGS}/cohort/{{cohort}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500, 2),
        runtime=growing(10, 0.02),
    params:
        settings=lambda w: layout.cohort_settings(w.cohort),
        code=code_fingerprint("cohort.py"),
    script:
        "../scripts/cohort.py"


rule omics:
    """A cohort's proteins or metabolites, row for row with it."""
    input:
        cohort=layout.path("cohort:{cohort}"),
        files=lambda w: layout.omics_inputs(w.cohort, w.kind),
    output:
        layout.path("omics:{cohort}:{kind}"),
        layout.path("omics_account:{cohort}:{kind}"),
    log:
        f"{LOGS}/omics/{{cohort}}/{{kind}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500, 10),
        runtime=growing(10, 0.02),
    params:
        settings=lambda w: layout.omics_settings(w.cohort, w.kind),
        code=code_fingerprint("omics.py"),
    script:
        "../scripts/omics.py"
