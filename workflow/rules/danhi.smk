DANHI = clocks[danhi.RECIPE.name] if settings.danhi else None

if DANHI:
    SEXES, (FIRST_AGE, LAST_AGE) = settings.danhi.sexes, settings.danhi.model_ages
    FOLDS = ["", *(f"fold_{number}/" for number in layout.folds(DANHI.trained_in, DANHI.name) if number)]

    rule danhi_exclusions:
        """In another cohort, each row's first reason for exclusion, from which the flow is counted."""
        input:
            cohort=f"{OUT}/cohorts/{{cohort}}.parquet",
        output:
            exclusions=f"{WORK}/exclusions/{{cohort}}.parquet",
        log:
            f"{LOGS}/danhi/exclusions/{{cohort}}.log",
        wildcard_constraints:
            cohort=one_of(name for name in settings.cohorts if name != DANHI.trained_in),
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
        """The training cohort's exclusions and matrices. It stops the run if a model age cannot be fitted."""
        input:
            cohort=f"{OUT}/cohorts/{DANHI.trained_in}.parquet",
        output:
            exclusions=f"{WORK}/exclusions/{DANHI.trained_in}.parquet",
            columns=[f"{WORK}/danhi/{fold}columns.json" for fold in FOLDS],
            designs=[f"{WORK}/danhi/{fold}{sex}.npy" for fold in FOLDS for sex in SEXES],
        log:
            f"{LOGS}/danhi/design.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(600, 4),
            runtime=growing(5, 0.02 * len(FOLDS)),
        params:
            exclusions=DANHI.exclusions,
            training=DANHI.training,
            folds=FOLDS,
            settings=settings_fingerprint(DANHI.exclusions, DANHI.training),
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
            designs=[f"{WORK}/danhi/{{fold}}{sex}.npy" for sex in SEXES],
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
