# Gates a pull request on known.json, over four shards. Save it as .github/workflows/reapply.yml, and set the
# repository variables REAPPLY_GIT and REAPPLY_REV to the URL and the commit to install reapply from.
name: reapply

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  install:
    runs-on: ubuntu-latest
    steps:
      - id: cache
        uses: actions/cache@v4
        with:
          path: bin/reapply
          key: reapply-${{ runner.os }}-${{ vars.REAPPLY_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        env:
          URL: ${{ vars.REAPPLY_GIT }}
          REV: ${{ vars.REAPPLY_REV }}
        run: cargo install --locked --git "$URL" --rev "$REV" --root . reapply
      - uses: actions/upload-artifact@v4
        with:
          name: reapply
          path: bin/reapply

  replay:
    needs: install
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: reapply
      # Build or install your tool here.
      - run: |
          chmod +x reapply
          ./reapply run --tool my-tool.yaml --baseline known.json \
            --shard "$SHARD/$SHARDS" --details --report "shard-$SHARD.json"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    needs: replay
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          chmod +x reapply
          ./reapply report shard-*.json --baseline known.json --report results.html --report results.md
      - if: ${{ !cancelled() }}
        run: cat results.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results.html
