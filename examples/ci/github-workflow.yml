# Save as .github/workflows/gatepost.yml, fill in the two marked values, and make the check a required one.
# With signers in the base's .gatepost.toml, it fails on every block that no signer has approved.
# Without, it annotates, and fails only on secrets and tampering.
name: Gatepost

on:
  pull_request:
    # A new base branch counts as an edit.
    types: [opened, synchronize, reopened, edited]

permissions: {}

concurrency:
  group: gatepost-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  gatepost:
    name: Gatepost
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read # To fetch the history.
    steps:
      # This comes before the checkout, so that nothing in the pull request can take Gatepost's place.
      - name: Install Gatepost
        env:
          GATEPOST_SOURCE: https://git.example.com/FILL-IN/gatepost.git # Your copy of Gatepost's repository.
          GATEPOST_COMMIT: FILL-IN # A full commit id. A tag or branch can be moved.
        run: |
          if ! printf '%s\n' "$GATEPOST_COMMIT" | grep -Eqx '[0-9a-f]{40}'; then
            echo 'Set GATEPOST_COMMIT to a full commit id.' >&2
            exit 1
          fi
          cd "$RUNNER_TEMP"
          python3 -I -m venv gatepost
          gatepost/bin/pip install --quiet "git+$GATEPOST_SOURCE@$GATEPOST_COMMIT"

      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Judge the pull request
        run: |
          check() {
            "$RUNNER_TEMP/gatepost/bin/gatepost" check --range "refs/remotes/origin/$GITHUB_BASE_REF..HEAD" \
              --backstop --fail-on block --format "$1"
          }
          # The second run gives the verdict.
          check markdown >> "$GITHUB_STEP_SUMMARY" || true
          check github
