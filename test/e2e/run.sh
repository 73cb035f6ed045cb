#!/usr/bin/env bash
# Runs bin/e2e.test, with the given flags, for "make e2e". If CLUSTER names a script with the commands
# up, load-image, exec, stop-node, start-node and down, the tests run on a cluster of their own; else on the current one.
set -euo pipefail
cd "$(dirname "$0")/../.."
tests=(bin/e2e.test -test.v -test.timeout=0 -ginkgo.v -ginkgo.timeout=20m "$@")
[[ -n ${CLUSTER:-} ]] || exec "${tests[@]}"

CLUSTER_BIN=${CLUSTER_BIN:-$(test/e2e/assets.sh)}
# Always a new folder, so that "down" cannot remove a cluster that was there before.
scratch=$(mktemp -d)
export CLUSTER_BIN CLUSTER_DIR=$scratch/cluster
finish() {
  local status=$?
  if ((status)) && [[ -d $CLUSTER_DIR/logs ]]; then
    cp -r "$CLUSTER_DIR/logs" "$scratch/" && echo "The cluster's logs are in $scratch/logs" >&2
  fi
  "$CLUSTER" down
  ((status)) || rmdir "$scratch"
}
trap finish EXIT
trap 'exit 130' INT TERM

"$CLUSTER" up
for image in "dist/$(go env GOHOSTARCH)"/*.tar; do
  "$CLUSTER" load-image "$image"
done
"$CLUSTER" exec "${tests[@]}"
