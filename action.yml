name: ojgrade
description: Verify a repository of problems and solutions, and keep ojgrade, its cache and a baseline between runs

inputs:
  command:
    description: "`verify` or `run`; `report`, which merges shards; or `install`, which only installs ojgrade and keeps it"
    default: verify
  arguments:
    description: Further arguments. They are split at spaces, quotes group them, and nothing is expanded
    default: ""
  working-directory:
    description: The folder to run in
    default: "."
  shard:
    description: The part of the work to do, such as 2/4. The verdict is left to a later `report`
    default: ""
  baseline:
    description: Whether to fail only for what got worse since the default branch's baseline
    default: "true"
  name:
    description: Names the artifact, the cache and the baseline. Give each use in a repository its own
    default: ojgrade

outputs:
  status:
    description: The exit status of ojgrade
    value: ${{ steps.judge.outputs.status }}
  reports:
    description: The folder that holds results.json, junit.xml and summary.md
    value: ${{ steps.plan.outputs.home }}/reports

runs:
  using: composite
  steps:
    - name: Check the inputs and name the caches
      id: plan
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step" plan
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        DIRECTORY: ${{ inputs.working-directory }}
        SHARD: ${{ inputs.shard }}
        BASELINE: ${{ inputs.baseline }}
        NAME: ${{ inputs.name }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}

    - name: Restore ojgrade
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.tool }}
        key: ${{ steps.plan.outputs.tool-key }}
    - name: Install ojgrade unless it is there
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step" install
      env:
        TOOL: ${{ steps.plan.outputs.tool }}
        RELEASE: ${{ steps.plan.outputs.release }}
    - name: Keep ojgrade
      if: steps.install.outputs.installed == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.tool }}
        key: ${{ steps.plan.outputs.tool-key }}

    - name: Restore builds and results
      if: steps.plan.outputs.judges == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.home }}/cache
        key: ${{ steps.plan.outputs.cache-key }}${{ steps.plan.outputs.run }}
        restore-keys: ${{ steps.plan.outputs.cache-key }}
    - name: Restore the baseline
      if: steps.plan.outputs.compares == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.plan.outputs.home }}/baseline
        key: ${{ steps.plan.outputs.baseline-key }}${{ steps.plan.outputs.run }}
        restore-keys: ${{ steps.plan.outputs.baseline-key }}
    - name: Collect the shards
      if: inputs.command == 'report'
      uses: actions/download-artifact@v4
      with:
        pattern: ${{ inputs.name }}-shard-*
        path: ${{ steps.plan.outputs.home }}/shards

    # This step only notes the status, so that the steps after it keep what a failing run made.
    - name: Judge
      id: judge
      if: inputs.command != 'install'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/step" judge
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        DIRECTORY: ${{ inputs.working-directory }}
        SHARD: ${{ inputs.shard }}
        TOOL: ${{ steps.plan.outputs.tool }}
        WORK: ${{ steps.plan.outputs.home }}
        COMPARES: ${{ steps.plan.outputs.compares }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}

    - name: Keep builds and results
      if: always() && steps.plan.outputs.judges == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.home }}/cache
        key: ${{ steps.plan.outputs.cache-key }}${{ steps.plan.outputs.run }}
    - name: Keep the baseline
      if: steps.judge.outputs.is-baseline == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.plan.outputs.home }}/baseline
        key: ${{ steps.plan.outputs.baseline-key }}${{ steps.plan.outputs.run }}
    - name: Upload the reports
      if: inputs.command != 'install'
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.plan.outputs.artifact }}
        path: ${{ steps.plan.outputs.home }}/reports
        if-no-files-found: ignore
        overwrite: true
    - name: Give the verdict
      if: steps.judge.outputs.fails == 'true'
      shell: bash
      run: exit "$STATUS"
      env:
        STATUS: ${{ steps.judge.outputs.status }}
