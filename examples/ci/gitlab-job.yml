# Add this to .gitlab-ci.yml, fill in the two marked values, and turn on "Pipelines must succeed".
# With signers in the target branch's .gatepost.toml, it fails on every block that no signer has approved.
# Without, it reports, and fails only on secrets and tampering.
gatepost:
  image: python:3.13
  needs: []
  # The project's own before_script, cache and variables could run the merge request's code.
  inherit:
    default: false
    variables: false
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GATEPOST_SOURCE: https://git.example.com/FILL-IN/gatepost.git # Your copy of Gatepost's repository.
    GATEPOST_COMMIT: FILL-IN # A full commit id. A tag or branch can be moved.
    GIT_DEPTH: "0"
  script:
    # It is installed from outside the checkout, so that nothing in the merge request can take its place.
    - |
      if ! printf '%s\n' "$GATEPOST_COMMIT" | grep -Eqx '[0-9a-f]{40}'; then
        echo 'Set GATEPOST_COMMIT to a full commit id.' >&2
        exit 1
      fi
    - tools=$(mktemp -d)
    - cd "$tools"
    - python3 -I -m venv gatepost
    - gatepost/bin/pip install --quiet "git+$GATEPOST_SOURCE@$GATEPOST_COMMIT"
    - cd "$CI_PROJECT_DIR"
    # The target's tip, since the commit where the branch started may have an older policy.
    - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/gatepost/base"
    # The merge request may hold a link of this name.
    - rm -rf gl-code-quality-report.json
    - |
      check() {
        "$tools/gatepost/bin/gatepost" check --range "refs/gatepost/base..${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}" \
          --backstop --fail-on block --format "$1"
      }
    # The second run gives the verdict.
    - check gitlab > gl-code-quality-report.json || true
    - check text
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
