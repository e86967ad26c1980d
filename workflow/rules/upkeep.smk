RECORDS = records_name(layout.folder.root, Path(SIGNATURE))

# A plan, a workflow that uses this one as a module, and `--verbose` get Snakemake's own lines.
OUTPUT = workflow.output_settings
if (
    workflow.is_main_process
    and workflow.modifier.is_main_snakefile()
    and not (OUTPUT.dryrun or OUTPUT.verbose)
):
    show_progress(logger, Progress(lambda: workflow.dag, layout.folder.root))


onstart:
    if workflow.local_exec:
        # Its limit on submissions leaves a timer running for each finished job: a tenth of a small run.
        workflow.scheduler.job_rate_limiter = None
    for job in workflow.dag.needrun_jobs():
        forget(layout.folder.kept / job.rule.name, job.output, workflow.dag.reason(job).forced)
    for path in remove_leftovers(layout):
        print(f"Removed {path}, which the study no longer has.", file=sys.stderr)


rule sign:
    """Says whose records these results are in. Every job descends from it."""
    output:
        SIGNATURE,
    log:
        f"{LOGS}/sign.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=50,
        runtime=1,
    params:
        name=RECORDS,
    shell:
        "echo {params.name} > {output:q} 2> {log:q}"


rule tidy:
    """Removes leftovers where `onstart` is not called: in a module, or with nothing else to do."""
    output:
        temp(touch(f"{WORK}/tidied.txt")),
    log:
        f"{LOGS}/tidy.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=50,
        runtime=1,
    run:
        Path(log[0]).write_text("".join(f"Removed {path}\n" for path in remove_leftovers(layout)))
