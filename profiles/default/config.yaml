rerun-incomplete: true
scheduler: greedy
max-jobs-per-timespan: 1000/1s
# One line for each of several hundred jobs would bury the messages that matter.
quiet: rules
