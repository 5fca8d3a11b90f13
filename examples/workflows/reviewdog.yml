# Posts new findings as review comments, with fixes that a reviewer accepts in one click.
name: sb3lint review
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  sb3lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - uses: reviewdog/action-setup@v1
      - run: pipx install "git+https://github.com/OWNER/sb3lint@REV"
      - env:
          BASE: origin/${{ github.base_ref }}
          REVIEWDOG_GITHUB_API_TOKEN: ${{ github.token }}
        run: |
          sb3lint --changed-since "$BASE" --exit-zero --output-format rdjson --output-file sb3lint.rdjson
          reviewdog -f=rdjson -reporter=github-pr-review -filter-mode=nofilter -fail-level=error < sb3lint.rdjson
