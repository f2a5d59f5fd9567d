# Copy to .github/workflows/verify.yml, and set the repository variable OJGRADE_GIT to ojgrade's git URL.
name: verify
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Keep the ojgrade binary
        id: binary
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/ojgrade
          key: ojgrade-binary-1 # Change this to upgrade.
      - name: Install ojgrade
        if: steps.binary.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$OJGRADE_GIT" ojgrade
        env:
          OJGRADE_GIT: ${{ vars.OJGRADE_GIT }}
      - name: Keep builds and results, so that only what changed is rerun
        uses: actions/cache@v4
        with:
          path: ~/.cache/ojgrade
          key: ojgrade-results-${{ github.sha }}
          restore-keys: ojgrade-results-
      - name: Allow the full sandbox on this throwaway machine
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Verify
        run: ojgrade verify --sandbox require --json results.json --junit junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: |
            results.json
            junit.xml
