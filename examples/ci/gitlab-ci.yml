# Copy to .gitlab-ci.yml, and set the CI variable OJGRADE_URL to where you keep the static binary, ojgrade-x86_64-linux.
verify:
  image: gcc:14 # Any image with curl and your compilers will do.
  variables:
    OJGRADE_CACHE_DIR: $CI_PROJECT_DIR/.cache/ojgrade
  cache:
    key: ojgrade
    when: always
    paths: [.cache/]
  script:
    - curl --fail --silent --show-error --location --output /usr/local/bin/ojgrade "$OJGRADE_URL"
    - chmod +x /usr/local/bin/ojgrade
    - ojgrade verify --json results.json --junit junit.xml
  artifacts:
    when: always
    paths: [results.json]
    reports:
      junit: junit.xml
