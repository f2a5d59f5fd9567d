# Four shards and a merge. Copy to .github/workflows/, and set the repository variable OJGRADE_GIT to ojgrade's git URL.
name: verify in shards
on: [push, pull_request]
permissions:
  contents: read
jobs:
  install:
    runs-on: ubuntu-24.04
    steps:
      - run: cargo install --locked --root . --git "$OJGRADE_GIT" ojgrade
        env:
          OJGRADE_GIT: ${{ vars.OJGRADE_GIT }}
      - uses: actions/upload-artifact@v4
        with:
          name: ojgrade
          path: bin/ojgrade
  shard:
    needs: install
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: ojgrade
          path: .tools
      - run: chmod +x .tools/ojgrade && sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Judge this shard, and leave the verdict to the merge
        run: .tools/ojgrade verify --shard "$SHARD/4" --json "shard-$SHARD.json" || test -s "shard-$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: chmod +x ojgrade && ./ojgrade report shard-*.json --markdown "$GITHUB_STEP_SUMMARY"
