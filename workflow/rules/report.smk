rule provenance:
    """Input hashes, the resolved config, package versions and the seed."""
    input:
        [layout.accounts(cohort) for cohort in settings.cohorts],
        layout.score_outputs(),
    output:
        f"{OUT}/provenance.json",
    log:
        f"{LOGS}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=1,
    params:
        settings={
            "config": settings.plain(),
            "accounts": {cohort: layout.accounts(cohort) for cohort in settings.cohorts},
        },
        code=code_fingerprint("provenance.py"),
    script:
        "../scripts/provenance.py"


rule report_page:
    """Everything, in one file that works offline."""
    input:
        [layout.section_outputs(section) for section in layout.catalogue],
        record=f"{OUT}/provenance.json",
    output:
        report(f"{OUT}/report.html", category="report", labels={"item": "the whole study"}),
    log:
        f"{LOGS}/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        settings={"config": json.loads(json.dumps(config, default=str))},
        code=code_fingerprint("report_page.py"),
    script:
        "../scripts/report_page.py"
