# Four shards in GitLab, which unpacks all their artefacts into one folder, so each database needs
# a path of its own. The tests run the jobs' scripts; the file has not been run on that service.
shard:
  parallel: 4
  script:
    - rigproof run --shard $CI_NODE_INDEX/$CI_NODE_TOTAL --db shards/$CI_NODE_INDEX/rigproof.db || test $? -ne 2
  artifacts:
    name: shard-$CI_NODE_INDEX
    paths: [shards/$CI_NODE_INDEX/rigproof.db]
merge:
  needs: [shard]
  when: always
  script:
    - rigproof merge reports/rigproof.db shards/*/rigproof.db --junit reports/junit.xml
  artifacts:
    when: always
    paths: [reports]
    reports: {junit: reports/junit.xml}
