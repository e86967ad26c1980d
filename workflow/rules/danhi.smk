DANHI = clocks[danhi.RECIPE.name] if settings.danhi else None

if DANHI:
    SEXES, (FIRST_AGE, LAST_AGE) = settings.danhi.sexes, settings.danhi.model_ages
    DESIGNS = [f"{WORK}/danhi/{{fold}}{sex}.npy" for sex in SEXES]

    rule danhi_exclusions:
        """Each row's first reason for exclusion, from which the flow is counted."""
        input:
            cohort=f"{OUT}/cohorts/{{cohort}}.parquet",
        output:
            exclusions=f"{WORK}/exclusions/{{cohort}}.parquet",
        log:
            f"{LOGS}/danhi/exclusions/{{cohort}}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(600, 3),
            runtime=growing(5, 0.01),
        params:
            exclusions=DANHI.exclusions,
            settings=settings_fingerprint(DANHI.exclusions),
            code=code_fingerprint("danhi_exclusions.py"),
        script:
            "../scripts/danhi_exclusions.py"

    rule danhi_design:
        """The training matrices. It stops the run before the fits if a model age cannot be fitted."""
        input:
            cohort=f"{OUT}/cohorts/{DANHI.trained_in}.parquet",
            exclusions=f"{WORK}/exclusions/{DANHI.trained_in}.parquet",
        output:
            columns=f"{WORK}/danhi/{{fold}}columns.json",
            designs=DESIGNS,
        log:
            f"{LOGS}/danhi/{{fold}}design.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(600, 4),
            runtime=growing(5, 0.01),
        params:
            training=DANHI.training,
            settings=settings_fingerprint(DANHI.training),
            code=code_fingerprint("danhi_design.py"),
        script:
            "../scripts/danhi_design.py"

    rule danhi_fit:
        """One logistic model and its cut-off."""
        input:
            design=f"{WORK}/danhi/{{fold}}{{sex}}.npy",
        output:
            fit=f"{WORK}/danhi/{{fold}}{{sex}}/{{age}}.json",
        log:
            f"{LOGS}/danhi/{{fold}}{{sex}}/{{age}}.log",
        group:
            "danhi_fits"
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(200, 1.5),
            runtime=growing(1, 0.002),
        params:
            code=code_fingerprint("danhi_fit.py"),
            # As paths, these can differ from run to run without causing a refit.
            python=Path("python" if USES_CONDA else sys.executable),
            script=ROOT / "workflow" / "scripts" / "danhi_fit.py",
            library=PACKAGE.parent,
        shell:
            "{params.python:q} {params.script:q} {params.library:q} {input:q} {output:q} {log:q}"

    rule danhi_model:
        """The fits as one model file."""
        input:
            columns=f"{WORK}/danhi/{{fold}}columns.json",
            designs=DESIGNS,
            fits=[
                f"{WORK}/danhi/{{fold}}{sex}/{age}.json"
                for sex in SEXES
                for age in range(FIRST_AGE, LAST_AGE + 1)
            ],
        output:
            model=f"{OUT}/models/{{fold}}{DANHI.name}.json",
        log:
            f"{LOGS}/danhi/{{fold}}model.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(500, 1.2),
            runtime=growing(5, 0.005),
        params:
            training=DANHI.training,
            settings=settings_fingerprint(DANHI.training),
            code=code_fingerprint("danhi_model.py"),
        script:
            "../scripts/danhi_model.py"
