#!/usr/bin/env bash
# Usage: set-up.sh rust|trunk|bindgen|node|lint|browsers
# Installs one group of tools if it is missing. Tools come only from package registries, and Cargo tools go under $TOOLS.
set -euo pipefail
cd "$(dirname "$0")/../.."

TRUNK_VERSION=0.22.1
BINDGEN_VERSION=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
WASM_TARGET=wasm32-unknown-unknown

log_message() { echo "set-up: $*" >&2; }
has_command() { command -v "$1" >/dev/null; }
has_version() { has_command "$1" && [ "$("$1" --version)" = "$1 $2" ]; }
require_command() { has_command "$1" || { log_message "$1 is not installed; get it from $2"; exit 1; }; }

# Arguments: crate, version, further flags for `cargo install`. A debug build compiles several times faster than a
# release build. `--force` replaces a binary that Cargo did not install.
install_cargo_tool() {
  require_command cargo https://rustup.rs
  log_message "compiling $1 $2, once; this takes a few minutes"
  cargo install --quiet --locked --force --debug --config profile.dev.debug=false --root "$TOOLS" --version "$2" "$1" "${@:3}"
}

install_debian_package() {
  has_command apt-get || { log_message "$1 is not installed; install it with the system's package manager"; exit 1; }
  log_message "installing $1 with apt"
  local sudo_prefix=()
  [ "$(id -u)" = 0 ] || sudo_prefix=(sudo)
  "${sudo_prefix[@]}" apt-get update -qq >&2
  "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$1" fonts-liberation fonts-dejavu-core >/dev/null
}

case "$1" in
rust)
  require_command cargo https://rustup.rs
  if [ ! -d "$(rustc --print target-libdir --target $WASM_TARGET)" ]; then
    log_message "adding the Rust target $WASM_TARGET"
    rustup target add $WASM_TARGET
  fi
  # Trunk runs Cargo with --offline.
  cargo fetch --quiet --locked
  ;;
trunk)
  # Trunk does not compile without a TLS backend, and rustls needs no system library.
  has_version trunk "$TRUNK_VERSION" || install_cargo_tool trunk "$TRUNK_VERSION" --no-default-features --features rustls
  ;;
bindgen)
  has_version wasm-bindgen "$BINDGEN_VERSION" || install_cargo_tool wasm-bindgen-cli "$BINDGEN_VERSION" --bin wasm-bindgen
  ;;
node)
  require_command npm https://nodejs.org
  if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
    log_message "installing npm packages"
    npm ci --ignore-scripts --no-audit --no-fund
  fi
  ;;
lint)
  require_command cargo https://rustup.rs
  if ! { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1; then
    log_message "adding rustfmt and clippy"
    rustup component add rustfmt clippy
  fi
  ;;
browsers)
  [ -n "${CHROMIUM:-}" ] || has_command chromium || has_command chromium-browser || has_command google-chrome || install_debian_package chromium
  [ -n "${FIREFOX:-}" ] || has_command firefox-esr || has_command firefox || install_debian_package firefox-esr
  ;;
*)
  log_message "expected rust, trunk, bindgen, node, lint or browsers, got \"$1\""
  exit 2
  ;;
esac
