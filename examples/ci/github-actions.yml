# Copy to .github/workflows/verify.yml. In place of OWNER/ojgrade@main, name a GitHub repository that holds ojgrade.
# With a release's tag in place of main, its binary is downloaded and nothing is compiled.
name: verify
on: [push, pull_request]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Allow the full sandbox on this throwaway machine
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - uses: OWNER/ojgrade@main
        with:
          arguments: --sandbox require
