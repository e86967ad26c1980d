# snakemake --workflow-profile profiles/slurm
# Each rule works out its own memory and run time, and doubles both on a retry.
executor: slurm
jobs: 50
retries: 2
rerun-incomplete: true
scheduler: greedy
latency-wait: 60
slurm-init-seconds-before-status-checks: 10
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
  # If your cluster has no defaults for these:
  # slurm_account: my_account
  # slurm_partition: short
