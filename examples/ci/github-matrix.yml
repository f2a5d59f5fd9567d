# Four shards and a merge. Copy to .github/workflows/. In place of OWNER/ojgrade@main, name a GitHub repository that
# holds ojgrade. With a release's tag in place of main, nothing is compiled, and the install job can go.
name: verify in shards
on: [push, pull_request]
permissions:
  contents: read
jobs:
  install:
    runs-on: ubuntu-24.04
    steps:
      - uses: OWNER/ojgrade@main
        with:
          command: install
  shard:
    needs: install
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1/4, 2/4, 3/4, 4/4]
    steps:
      - uses: actions/checkout@v4
      - name: Allow the full sandbox on this throwaway machine
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - uses: OWNER/ojgrade@main
        with:
          shard: ${{ matrix.shard }}
          arguments: --sandbox require
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/ojgrade@main
        with:
          command: report
