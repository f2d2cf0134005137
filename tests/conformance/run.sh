#!/usr/bin/env bash
# Installs OpenSearch and the Python clients if they are missing, then compares the built simulator with them.
set -euo pipefail
cd "$(dirname "$0")"

OPENSEARCH_VERSION=3.5.0
log_message() { echo "conformance: $*" >&2; }

# OpenSearch refuses to run as root, so it runs as `nobody`, which cannot read root's home directory.
if [ "$(id -u)" = 0 ]; then cache=/var/cache/partition-lab; else cache=${TOOLS:?run this with: make conformance}; fi

if [ -z "${OPENSEARCH_HOME:-}" ]; then
  prefix=$cache/opensearch-$OPENSEARCH_VERSION
  if [ ! -e "$prefix/installed" ]; then
    installer=$(command -v micromamba || command -v mamba || command -v conda) || {
      log_message "OpenSearch is needed. Either install micromamba (https://mamba.readthedocs.io), which will fetch it,"
      log_message "or set OPENSEARCH_HOME to an unpacked OpenSearch $OPENSEARCH_VERSION with no security plugin."
      exit 1
    }
    log_message "installing OpenSearch $OPENSEARCH_VERSION and a JDK from conda-forge into $prefix, once (740 MB)"
    rm -rf "$prefix"
    "$installer" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "opensearch=$OPENSEARCH_VERSION" >&2
    mkdir -p "$prefix/libexec/opensearch/plugins"
    touch "$prefix/installed"
  fi
  export OPENSEARCH_HOME=$prefix/libexec/opensearch OPENSEARCH_JAVA_HOME=$prefix/lib/jvm
fi

venv=$cache/kafka-clients
if ! cmp -s requirements.txt "$venv/requirements.txt"; then
  command -v python3 >/dev/null || { log_message "python3 is needed; get it from https://www.python.org"; exit 1; }
  log_message "installing confluent-kafka and kafka-python from PyPI into $venv, once"
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: --requirement requirements.txt
  cp requirements.txt "$venv/"
fi

PYTHON=$venv/bin/python exec node --test-reporter=spec conformance.test.js
