apiVersion: v2
name: squadron
description: Runs fleets of dedicated game servers, and updates them without ending a match
type: application
version: 0.1.0
appVersion: 0.1.0
# Native sidecars and Pod resizing. The "-0" admits versions such as v1.33.1-gke.100.
kubeVersion: ">=1.33.0-0"
