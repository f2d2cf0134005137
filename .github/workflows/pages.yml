name: Publish to GitHub Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      # The runner image can be older than the `rust-version` in Cargo.toml.
      - run: rustup update stable
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/partition-lab
            ~/.cargo/registry
            target
          key: build-${{ hashFiles('Cargo.lock', 'web/tools/set-up.sh') }}
      - id: pages
        uses: actions/configure-pages@v6
      - run: make dist
        env:
          # Link previews need the site's absolute URL.
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist
      - id: deploy
        uses: actions/deploy-pages@v5
