# Requires rustup with Rust 1.100, and Node 26. Each target installs the other tools that it needs.

PORT ?= 8080
export TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/partition-lab
export PATH := $(TOOLS)/bin:$(PATH)

# The inputs of `dist`. Directories are included, so that deleting a file triggers a rebuild.
SOURCES := Makefile Cargo.toml Cargo.lock Trunk.toml $(shell find .cargo core/Cargo.toml core/src docs/embedding.md web static)

# Inlining is disabled: it reduces the raw size but increases the gzip size.
WASM_OPT_FLAGS := -O2 --shrink-level 2 --one-caller-inline-max-function-size 0 --always-inline-max-function-size 0

# Features and profiles must match web/index.html, or Trunk compiles the entry points again.
BUILD_WASM := cargo build --quiet --locked --package partition-lab-web --target wasm32-unknown-unknown --bins --no-default-features

.DELETE_ON_ERROR:
.PHONY: serve dev dist compile-figures compile-bindings compile-site types package format
.PHONY: test lint test-rust test-api test-browser test-package test-git-install bench conformance

# Serves the release build at http://127.0.0.1:$(PORT).
serve: dist
	node web/tools/serve.js dist $(PORT)

# Serves a debug build, and rebuilds it when a source file changes.
dev: set-up-rust set-up-trunk set-up-bindgen
	env trunk serve --port $(PORT) --dist target/dev-site

dist: dist/index.html set-up-node

# Trunk links one entry point at a time and compiles the site generator last, so both are compiled beforehand,
# concurrently with the installation of the tools.
dist/index.html: $(SOURCES)
	@$(MAKE) --no-print-directory --jobs set-up-trunk set-up-bindgen set-up-node compile-figures compile-bindings compile-site
	env trunk build --release
	ls -S dist/bundles/*.wasm | xargs -P 4 -I FILE npx wasm-opt $(WASM_OPT_FLAGS) FILE -o FILE
	npx esbuild 'dist/**/*.js' 'dist/*.css' --minify --charset=utf8 --outdir=dist --allow-overwrite --log-level=error

compile-figures: set-up-rust
	$(BUILD_WASM) --features figures --profile release

compile-bindings: set-up-rust
	$(BUILD_WASM) --features bindings --profile fast

compile-site: set-up-rust
	cargo build --quiet --locked --package partition-lab-site

# Adds the TypeScript declarations and the custom elements manifest to `dist`, for the npm package.
types: dist dist/custom-elements.json

dist/custom-elements.json: dist/index.html | set-up-node
	node web/tools/types.js dist
	npx tsc --project web/tools
	cp static/index.d.ts dist
	cp static/bundles/api.d.ts dist/bundles
	npx cem analyze --config web/tools/manifest.config.js

package: types
	npm pack --ignore-scripts --silent

format: set-up-lint set-up-node
	cargo fmt --all
	npx prettier --write --log-level warn '**/*.{js,d.ts}'

test: lint test-rust test-api test-browser test-package

lint: set-up-rust set-up-lint types
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	cargo clippy --locked --package partition-lab-no-std --target wasm32-unknown-unknown -- -D warnings
	npx prettier --check '**/*.{js,d.ts}'
	npx eslint .
	npx tsc

test-rust:
	cargo test --locked --workspace --all-features

test-api: dist
	node --test --test-reporter=spec 'tests/api/*.test.js'

test-browser: dist set-up-browsers
	npx playwright test --config tests/browser/playwright.config.js

# `make bench ONLY="remap simulate"` runs the named benchmarks, and `ONLY=crate` the native ones.
bench: dist set-up-browsers
	$(if $(filter-out crate,$(or $(ONLY),all)),node tests/bench/run.js $(filter-out crate,$(ONLY)))
	$(if $(filter crate,$(or $(ONLY),crate)),cargo bench --locked --package partition-lab-core --all-features --bench '*')

# Compares the simulator with OpenSearch and with Kafka client libraries.
conformance: dist
	tests/conformance/run.sh

test-package: types set-up-browsers
	node --test --test-reporter=spec tests/package/built.test.js

# Not part of `test`, because npm builds a second copy of the site. CI runs it.
test-git-install: set-up-node set-up-browsers
	node --test --test-reporter=spec tests/package/git.test.js

set-up-%:
	@web/tools/set-up.sh $*
