# snakemake --workflow-profile profiles/cluster
# For any scheduler. Keep the submit command that is yours, and add your queue or project to it.
executor: cluster-generic
# PBS Pro:
cluster-generic-submit-cmd: qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=00:{resources.runtime}:00
# Grid Engine: qsub -terse -V -cwd -pe smp {threads} -l h_vmem=$(( ({resources.mem_mb} + {threads} - 1) / {threads} ))M -l h_rt=0:{resources.runtime}:0
#              (its h_vmem is for each slot, so the job's memory is divided among them)
# LSF:         bsub -n {threads} -M {resources.mem_mb}MB -W {resources.runtime}
# Without a status command, Snakemake cannot see a job that the scheduler kills, and waits for it.
# cluster-generic-status-cmd: my-script-that-prints-running-success-or-failed
jobs: 50
retries: 2
rerun-incomplete: true
scheduler: greedy
latency-wait: 60
# A group is one submission, which runs this many of its jobs at a time.
cores: 4
group-components: [danhi_fits=25]
# At most two jobs at a time on the login node. Snakemake ignores its own `local-cores`, so each job takes one of
# these, and the local scope frees submitted jobs from the count. A group would be held to it, so its jobs take none.
resources: {login_jobs: 2}
set-resource-scopes: [login_jobs=local]
set-resources: {danhi_fit: {login_jobs: 0}}
default-resources:
  login_jobs: 1
