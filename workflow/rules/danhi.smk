if DANHI := settings.danhi:
    MODEL_AGES = range(DANHI.model_ages[0], DANHI.model_ages[1] + 1)
    DESIGNS = [f"{WORK}/danhi/{{fold}}{sex}.npy" for sex in DANHI.sexes]

    rule danhi_exclusions:
        """Each row's first reason for exclusion, from which the flow is counted."""
        input:
            layout.path("cohort:{cohort}"),
        output:
            layout.path("exclusions:{cohort}"),
        log:
            f"{LOGS}/danhi/exclusions/{{cohort}}.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(600, 1.5),
            runtime=growing(5, 0.01),
        params:
            settings=layout.exclusion_settings(),
            code=code_fingerprint("danhi_exclusions.py"),
        script:
            "../scripts/danhi_exclusions.py"

    rule danhi_design:
        """The training matrices. It stops the run before the fits if a model age cannot be fitted."""
        input:
            cohort=layout.path(f"cohort:{DANHI.cohort}"),
            exclusions=layout.path(f"exclusions:{DANHI.cohort}"),
        output:
            columns=f"{WORK}/danhi/{{fold}}columns.json",
            designs=DESIGNS,
        log:
            f"{LOGS}/danhi/{{fold}}design.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(600, 3),
            runtime=growing(5, 0.01),
        params:
            settings=lambda w: {
                "inputs": layout.plan.inputs(clocks["danhi"].markers),
                "sexes": DANHI.sexes,
                "model_ages": list(DANHI.model_ages),
                "fold": fold_number(w.fold),
            },
            code=code_fingerprint("danhi_design.py"),
        script:
            "../scripts/danhi_design.py"

    rule danhi_fit:
        """One logistic model and its cut-off."""
        input:
            f"{WORK}/danhi/{{fold}}{{sex}}.npy",
        output:
            f"{WORK}/danhi/{{fold}}{{sex}}/{{age}}.json",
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
            fits=[f"{WORK}/danhi/{{fold}}{sex}/{age}.json" for sex in DANHI.sexes for age in MODEL_AGES],
        output:
            layout.path("model:danhi", "{fold}"),
        log:
            f"{LOGS}/danhi/{{fold}}model.log",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(500, 1.2),
            runtime=growing(5, 0.005),
        params:
            settings={
                "clock": layout.clock_settings("danhi"),
                "section": DANHI.model_dump(mode="json", exclude={"cohort", "subsample"}),
            },
            code=code_fingerprint("danhi_model.py"),
        script:
            "../scripts/danhi_model.py"
