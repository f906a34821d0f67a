name: Backline
description: Keep older release lines alive, with no server. Makes one pass of `backline run`.
branding:
  icon: git-branch
  color: purple

inputs:
  token:
    description: >-
      Whom Backline acts as. With an App's token or a personal one, CI starts by itself on
      Backline's pull requests, and backports can change workflow files.
    default: ${{ github.token }}
  registries:
    description: Git URLs of Julia registries, separated by commas. General by default.
    default: ""
  site:
    description: A folder in which to write the status pages, as static files.
    default: ""

runs:
  using: composite
  # Values reach the scripts as variables, and the event as a file. None is pasted into a script.
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    - id: keys
      shell: bash
      run: |
        echo "lock=$(git hash-object "$GITHUB_ACTION_PATH/requirements.lock")" >> "$GITHUB_OUTPUT"
        echo "day=$(date -u +%F)" >> "$GITHUB_OUTPUT"

    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/backline/venv
        key: backline-venv-${{ runner.os }}-${{ runner.arch }}-${{ steps.python.outputs.python-version }}-${{ steps.keys.outputs.lock }}

    # A stranger's pull request can read a public repository's caches, and a registry may be private.
    - if: inputs.registries == '' || github.event.repository.private
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/backline/data
        key: backline-data-${{ steps.keys.outputs.day }}
        restore-keys: backline-data-

    - name: Install Backline
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        VENV: ${{ runner.temp }}/backline/venv
      run: |
        if ! cmp -s "$GITHUB_ACTION_PATH/requirements.lock" "$VENV/installed.lock" || ! "$VENV/bin/python" -c ''; then
          "$PYTHON" -m venv --clear "$VENV"
          "$VENV/bin/python" -m pip install -q --disable-pip-version-check --no-deps --require-hashes -r "$GITHUB_ACTION_PATH/requirements.lock"
          cp "$GITHUB_ACTION_PATH/requirements.lock" "$VENV/installed.lock"
        fi
        "$VENV/bin/python" -m pip install -q --disable-pip-version-check --no-deps --no-build-isolation --force-reinstall "$GITHUB_ACTION_PATH"

    - name: Run Backline
      shell: bash
      env:
        VENV: ${{ runner.temp }}/backline/venv
        BACKLINE_DATA_DIR: ${{ runner.temp }}/backline/data
        BACKLINE_REGISTRIES: ${{ inputs.registries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        SITE: ${{ inputs.site }}
      run: |
        # The output quotes people's text, which the runner must not take for its own commands.
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$pause"
        trap 'echo "::$pause::"' EXIT
        "$VENV/bin/backline" run ${SITE:+--site "$SITE"}
