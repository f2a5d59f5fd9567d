# Copy to .gitlab-ci.yml, and set the CI variable OJGRADE_GIT to ojgrade's git URL.
verify:
  image: rust:1.95
  variables:
    OJGRADE_CACHE_DIR: $CI_PROJECT_DIR/.cache/ojgrade
  cache:
    key: ojgrade-1 # Change this to upgrade.
    when: always
    paths: [.cache/]
  script:
    - test -x .cache/bin/ojgrade || cargo install --locked --root .cache --git "$OJGRADE_GIT" ojgrade
    - .cache/bin/ojgrade verify --json results.json --junit junit.xml
  artifacts:
    when: always
    paths: [results.json]
    reports:
      junit: junit.xml
