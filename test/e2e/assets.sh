#!/bin/sh
# Prints the folder of hack/assets.sh. If that came from conda-forge, it adds Helm and a node's programs first.
set -eu
assets=$("$(dirname "$0")/../../hack/assets.sh")
if [ -z "${KUBEBUILDER_ASSETS:-}" ] && command -v micromamba >/dev/null && ! [ -x "$assets/helm" -a -x "$assets/kubelet" ]; then
  version=$("$assets/kube-apiserver" --version)
  micromamba install --yes --quiet --freeze-installed --prefix "${assets%/bin}" --override-channels --channel conda-forge \
    kubernetes-helm "kubernetes-node=${version##* v}" >&2
fi
echo "$assets"
