# snakemake --workflow-profile profiles/slurm
# Each rule works out its own memory and run time, and doubles both on a retry.
executor: slurm
jobs: 50
retries: 2
rerun-incomplete: true
scheduler: greedy
latency-wait: 60
# A group is one submission, which runs this many of its jobs at a time.
cores: 4
group-components: [danhi_fits=25, scoring=10]
slurm-init-seconds-before-status-checks: 10
# If your cluster has no defaults for these:
# default-resources: {slurm_account: my_account, slurm_partition: short}
