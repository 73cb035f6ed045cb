#!/bin/sh
# Prints a folder that holds etcd, kube-apiserver and kubectl, and fetches them on first use.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
version=1.34

if [ -n "${KUBEBUILDER_ASSETS:-}" ]; then
  echo "$KUBEBUILDER_ASSETS"
elif command -v micromamba >/dev/null; then
  prefix=$root/bin/kubernetes-$version
  if [ ! -e "$prefix/.complete" ]; then
    echo "Fetching etcd and Kubernetes $version from conda-forge" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      etcd "kubernetes-server=$version" "kubernetes-client=$version" >&2
    touch "$prefix/.complete"
  fi
  echo "$prefix/bin"
else
  go -C "$root/hack/tools/gen" tool setup-envtest use "$version" --bin-dir "$root/bin" --print path
fi
