name: sb3lint
description: Check Stable-Baselines3 code, annotate the pull request and write a job summary.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and folders to check, separated by spaces or lines. Quote a name that has spaces.
    default: "."
  args:
    description: More sb3lint options, such as `--baseline sb3lint-baseline.json`.
    default: ""
  changed-since:
    description: Report only findings introduced since this revision. Needs the history (`fetch-depth` 0).
    default: ""
  sarif-file:
    description: Also write a SARIF report to this path.
    default: ""
  fail-on-findings:
    description: Whether findings fail the step, `true` or `false`. Errors always do.
    default: "true"
  working-directory:
    description: The folder to run in. `paths`, `args` and `sarif-file` are relative to it.
    default: "."
  python-version:
    description: The Python that runs sb3lint. It need not be your project's.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    # Inputs travel as environment variables, so no shell ever parses them.
    # -I keeps the checked project's own modules off the import path.
    # Outside GitHub's own machines, that Python finds its library only by LD_LIBRARY_PATH.
    - name: Run sb3lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SB3LINT_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: |
        libraries=${SB3LINT_PYTHON%/bin/*}/lib
        if [ -d "$libraries" ]; then
          export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        fi
        "$SB3LINT_PYTHON" -I "$GITHUB_ACTION_PATH/scripts/action.py"
