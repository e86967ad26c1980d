rule cohort:
    """The canonical table. It stops the run if the data disagree with the study file."""
    input:
        sources=lambda w: by_content(layout.sources(w.cohort)),
        source_accounts=lambda w: layout.source_accounts(w.cohort),
        all_files=lambda w: by_content(layout.users_files(w.cohort)),
        signature=SIGNATURE,
    output:
        table=f"{OUT}/cohorts/{{cohort}}.parquet",
        account=f"{WORK}/cohorts/{{cohort}}.json",
    log:
        f"{LOGS}/cohort/{{cohort}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500, 2),
        runtime=growing(10, 0.02),
    params:
        cohort=column_map_of,
        seed=settings.seed,
        split=settings.split,
        settings=lambda w: settings_fingerprint(column_map_of(w), settings.split),
        checksums=lambda w: checksums(layout.users_files(w.cohort)),
        code=code_fingerprint("cohort.py"),
    script:
        "../scripts/cohort.py"


rule omics:
    """A cohort's proteins or metabolites, row for row with it."""
    input:
        cohort=f"{OUT}/cohorts/{{cohort}}.parquet",
        files=lambda w: by_content(omics_files(w)),
    output:
        table=f"{WORK}/omics/{{cohort}}/{{kind}}.parquet",
        account=f"{WORK}/omics/{{cohort}}/{{kind}}.json",
    log:
        f"{LOGS}/omics/{{cohort}}/{{kind}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500, 10),
        runtime=growing(10, 0.02),
    params:
        omics=omics_of,
        cohort=column_map_of,
        settings=watching(omics_of, column_map_of),
        checksums=omics_checksums,
        code=code_fingerprint("omics.py"),
    script:
        "../scripts/omics.py"
