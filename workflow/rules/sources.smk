rule simulate:
    """A seeded cohort with a known truth."""
    input:
        SIGNATURE,
    output:
        table=f"{WORK}/sources/simulated/{{cohort}}.parquet",
        panels=f"{WORK}/sources/simulated/{{cohort}}.panels.csv",
    log:
        f"{LOGS}/simulate/{{cohort}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1500, 0),
        runtime=growing(30, 0),
    params:
        simulation=lambda w: settings.cohorts[w.cohort].simulate,
        seed=settings.seed,
        settings=lambda w: settings.cohorts[w.cohort].simulate.plain(),
        code=code_fingerprint("simulate.py"),
    script:
        "../scripts/simulate.py"


rule nhanes:
    """A cohort's cycles from CDC's files, downloaded if need be. It is local, since compute nodes are often offline."""
    input:
        SIGNATURE,
    output:
        table=f"{WORK}/sources/nhanes/{{cohort}}.parquet",
        account=f"{WORK}/sources/nhanes/{{cohort}}.json",
    log:
        f"{LOGS}/nhanes/{{cohort}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=1000,
        runtime=120,
    params:
        cohort=column_map_of,
        place={"folder": settings.nhanes_dir, "mirror": settings.nhanes_mirror},
        settings=watching(column_map_of),
        checksums=lambda w: checksums(supplied_files(Path(settings.nhanes_dir), column_map_of(w))),
        code=code_fingerprint("nhanes.py"),
    script:
        "../scripts/nhanes.py"


rule flchain:
    """The free light chain cohort that scikit-survival ships, as a user's CSV would be."""
    input:
        SIGNATURE,
    output:
        f"{WORK}/sources/flchain.csv",
    log:
        f"{LOGS}/flchain.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=600,
        runtime=5,
    params:
        code=code_fingerprint("flchain.py"),
    script:
        "../scripts/flchain.py"
