# A GitLab job that runs ci/gate.sh. It has not been run on that service.
# A merge request's pipeline checks its own branch, so rebase one that is behind the baseline.
rigproof:
  image: debian:12
  variables: {GIT_DEPTH: "0", GIT_SUBMODULE_STRATEGY: normal}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables: {CACHE_POLICY: pull}
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE == "web"
      variables: {CACHE_POLICY: push}
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables: {CACHE_POLICY: pull-push}
  cache:
    key: rigproof
    paths: [baseline]
    policy: $CACHE_POLICY
    unprotect: true
    when: always
  script:
    - apt-get update && apt-get install -y git make
    - tools/rigproof/scripts/package.sh
    - apt-get install -y ./tools/rigproof/build/rigproof_*.deb
    - sh ci/gate.sh
  artifacts:
    when: always
    paths: [reports]
    reports: {junit: reports/junit.xml}
