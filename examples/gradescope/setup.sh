#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image. Keep the compilers that your class uses.
set -euo pipefail
apt-get update
apt-get install -y --no-install-recommends gcc g++ valgrind default-jdk-headless python3
install -m 755 /autograder/source/ojgrade /usr/local/bin/ojgrade
ojgrade doctor || true
