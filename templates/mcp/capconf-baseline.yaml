# What capconf expects not to pass. CI fails on any other failure or skip. To record today's:
#   npx capconf --baseline capconf-baseline.yaml --update-baseline
cases: []
