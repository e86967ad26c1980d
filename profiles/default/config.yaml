rerun-incomplete: true
scheduler: greedy
# One line for each of several hundred jobs would bury the messages that matter.
quiet: rules
