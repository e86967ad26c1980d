rule provenance:
    """Input hashes, the resolved config, package versions and the seed."""
    input:
        accounts=lambda w: [path for paths in layout.accounts(w.part).values() for path in paths],
        scores=lambda w: layout.score_outputs(w.part),
    output:
        record=f"{OUT}/{{part}}provenance.json",
    log:
        f"{LOGS}/{{part}}provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=1,
    params:
        settings=lambda w: {
            "config": settings.plain(),
            "accounts": {cohort: list(map(str, paths)) for cohort, paths in layout.accounts(w.part).items()},
        },
        code=code_fingerprint("provenance.py"),
    script:
        "../scripts/provenance.py"


rule report_page:
    """Everything, in one file that works offline."""
    input:
        sections=lambda w: [
            path for section in layout.parts[w.part].sections for path in layout.section_outputs(section)
        ],
        cohorts=lambda w: [layout.folder.cohort(name) for name in layout.parts[w.part].read],
        record=f"{OUT}/{{part}}provenance.json",
    output:
        page=report(f"{OUT}/{{part}}report.html", category="report", labels={"item": "the whole study"}),
    log:
        f"{LOGS}/{{part}}report.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=800,
        runtime=10,
    params:
        config=json.loads(json.dumps(config, default=str)),
        code=code_fingerprint("report_page.py"),
    script:
        "../scripts/report_page.py"


rule calculators:
    """For each clock that is meant to be published, a page on which readers can try it."""
    input:
        models=layout.models(list(layout.calculators)),
    output:
        list(layout.calculators.values()),
    log:
        f"{LOGS}/calculators.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=300,
        runtime=1,
    params:
        titles=[clocks[name].title for name in layout.calculators],
        code=code_fingerprint("calculators.py"),
    script:
        "../scripts/calculators.py"
