name: capconf
description: Run the capconf that the project has installed, with a job summary and annotations.
branding:
  icon: check-square
  color: green

inputs:
  args:
    description: >-
      Arguments for capconf, such as `--engine ./adapter --require phase:2`. Quotes group words; nothing is expanded.
    default: ""
  merge:
    description: A folder of downloaded shards. If set, every results.json under it is merged, and no case is run.
    default: ""
  out:
    description: The folder for the reports.
    default: capconf-out
  publish:
    description: Set to `false` for no job summary and no annotations, as in a shard.
    default: "true"
  working-directory:
    description: Where capconf is installed and runs. Other paths are relative to it.
    default: .

runs:
  using: composite
  steps:
    - name: Run capconf
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script only as variables, so none of them is ever read as shell code.
      env:
        CAPCONF_ARGS: ${{ inputs.args }}
        CAPCONF_MERGE: ${{ inputs.merge }}
        CAPCONF_OUT: ${{ inputs.out }}
        CAPCONF_PUBLISH: ${{ inputs.publish }}
      run: |
        refuse() { echo "::error title=capconf::$1"; exit 2; }
        [[ -n $CAPCONF_OUT ]] || refuse "The input out is empty."

        words=$(mktemp)
        trap 'rm -f "$words"' EXIT
        if [[ -n $CAPCONF_MERGE ]]; then
          [[ -d $CAPCONF_MERGE ]] || refuse "The input merge names no folder. Did any shard upload its results?"
          printf 'merge\0' >>"$words"
          find "$CAPCONF_MERGE" -name results.json -print0 >>"$words"
        fi
        if [[ $CAPCONF_ARGS == *[![:space:]]* ]]; then
          printf '%s' "$CAPCONF_ARGS" | xargs printf '%s\0' >>"$words" || refuse "The input args has an open quote."
        fi
        printf '%s\0' --out "$CAPCONF_OUT" >>"$words"
        args=()
        while IFS= read -r -d '' word; do args+=("$word"); done <"$words"

        # Nothing that the engine prints may act as a workflow command.
        token=$(node -p 'crypto.randomUUID()')
        echo "::stop-commands::$token"
        status=0
        npx --no -- capconf "${args[@]}" 2>&1 || status=$?
        printf '\n::%s::\n' "$token"

        # A summary from before this step is not this run's: npx also exits 1 if it cannot find capconf.
        if [[ ! -f $CAPCONF_OUT/summary.md || $words -nt $CAPCONF_OUT/summary.md ]] || ((status == 2)); then
          echo "## ❌ capconf could not run: see the log" >>"$GITHUB_STEP_SUMMARY"
          refuse "capconf could not run (exit $status). The log above says why."
        fi
        if [[ $CAPCONF_PUBLISH != false ]]; then
          cat -- "$CAPCONF_OUT/summary.md" >>"$GITHUB_STEP_SUMMARY"
          cat -- "$CAPCONF_OUT/annotations.txt"
        fi
        exit "$status"
