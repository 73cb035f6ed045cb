# "make help" lists the targets. Each does its own set-up, and keeps what it fetches in bin/.

# Images need static programs. With one setting for every target, they all share one build cache.
export CGO_ENABLED ?= 0
# gRPC's tracing pages bring in templates, with which the linker keeps every method: 4 MiB more in each sidecar.
export GOFLAGS := $(filter-out -tags=%,$(shell go env GOFLAGS)) -tags=grpcnotrace

REGISTRY ?= localhost
TAG ?= $(shell sed -n 's/^appVersion: //p' config/chart/Chart.yaml)
ARCHES ?= amd64 arm64
IMAGE_COMMANDS := ./cmd/manager ./cmd/sidecar ./hack/example-game
# The kinds of docs/api.md. One that embeds another comes after it.
DOCUMENTED := gameservers squads gameserversets squadautoscalers webhookconfigurations
# The suites spend most of their time waiting, so more run at once than there are cores. "make lint" does the vetting.
TEST_FLAGS := -p 4 -vet=off -timeout 20m
CONCURRENT := ./test/allocation ./test/faults ./internal/sidecar/... ./internal/probe ./internal/allocator/access ./internal/lanes

CONTROLLER_GEN := bin/controller-gen
GOLANGCI_LINT := bin/golangci-lint
BUF := bin/buf
WITH_ASSETS = assets=$$(hack/assets.sh) && KUBEBUILDER_ASSETS=$$assets

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: build
build: ## Build the commands and the examples into bin/.
	go build -o bin/ ./cmd/... ./hack/example-game ./hack/example-matchmaker

.PHONY: demo
demo: build ## Tour a local control plane with simulated nodes. EXIT=1 stops after the tour.
	@go build -o bin/ ./hack/demo
	@$(WITH_ASSETS) exec bin/demo $(if $(filter-out 0,$(EXIT)),--exit)

.PHONY: test
test: ## Run the unit, simulation and API server tests.
	$(WITH_ASSETS) go test $(TEST_FLAGS) $$(go list ./... | grep -v /test/integration)
	$(WITH_ASSETS) go tool ginkgo --vet off --procs 2 --timeout 20m --succinct ./test/integration

.PHONY: test-race
test-race: export CGO_ENABLED := 1
test-race: ## Run the concurrent parts under the race detector. Needs a C compiler.
	$(WITH_ASSETS) go test $(TEST_FLAGS) -race -gcflags=all=-dwarf=false $(CONCURRENT)

.PHONY: soak
soak: ## Run the fault suite for long. Takes SEED=1, FAULTS=1000 and ALLOCATIONS=20000.
	$(WITH_ASSETS) go test -C test/faults -timeout 0 -ginkgo.timeout 24h -ginkgo.label-filter storm \
		-seed $(or $(SEED),1) -faults $(or $(FAULTS),1000) -allocations $(or $(ALLOCATIONS),20000)

.PHONY: fuzz
fuzz: ## Run each fuzz target for FUZZTIME, 30s by default. "make test" runs only their seeds.
	@grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z]*' api internal | while IFS=': ' read -r file _ target; do \
		echo "$$target"; go test "./$${file%/*}" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(or $(FUZZTIME),30s) $(FUZZ_FLAGS) || exit; \
	done

.PHONY: test-alerts
test-alerts: ## Test the alert rules. Needs Prometheus' promtool.
	promtool test rules test/alerts/alerts_test.yaml

.PHONY: bench
bench: build ## Measure the manager on simulated nodes. Takes SERVERS=1000, BENCH=regexp, V=1 and PROFILES=folder.
	$(WITH_ASSETS) go test ./test/bench -bench '/($(value BENCH))' -timeout 0 $(if $(filter-out 0,$(V)),-v) \
		-servers $(or $(SERVERS),1000) -profiles '$(abspath $(PROFILES))'

.PHONY: conformance
conformance: ## Run Agones' Node SDK against the sidecar. Needs Node 20 and npm.
	go build -o bin/ ./cmd/sidecar
	cd test/agones-node && npm ci --ignore-scripts --no-audit --no-fund && node --test conformance.test.js

.PHONY: images
images: ## Write image tarballs to dist/<arch>/, named for REGISTRY and TAG, for each of ARCHES.
	go run ./hack/images -registry "$(REGISTRY)" -tag "$(TAG)" -arches "$(ARCHES)" -out dist $(IMAGE_COMMANDS)

.PHONY: e2e
e2e: ## Install and test on the current cluster, or on one that the script CLUSTER starts.
	go test -c -tags e2e,grpcnotrace -o bin/e2e.test ./test/e2e
	$(if $(CLUSTER),$(MAKE) images ARCHES=$$(go env GOHOSTARCH))
	REGISTRY="$(REGISTRY)" TAG="$(TAG)" CLUSTER="$(abspath $(CLUSTER))" test/e2e/run.sh $(E2E_FLAGS)

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run golangci-lint and go vet.
	$(GOLANGCI_LINT) run
	go vet -tags e2e,grpcnotrace ./...

.PHONY: generate
generate: generate-api generate-proto ## Regenerate Go code. The two halves are targets too.

.PHONY: generate-api
generate-api: $(CONTROLLER_GEN)
	$(CONTROLLER_GEN) object paths=./api/...

.PHONY: generate-proto
generate-proto: $(BUF)
	$(BUF) generate proto --template proto/buf.gen.yaml

.PHONY: manifests
manifests: $(CONTROLLER_GEN) ## Regenerate the CRDs, the manager's role and docs/api.md, and feed the chart and kustomize.
	$(CONTROLLER_GEN) crd:generateEmbeddedObjectMeta=true paths=./api/... output:crd:dir=config/crd/bases
	go run ./hack/crdpolish config/crd/bases/*.yaml
	$(CONTROLLER_GEN) rbac:roleName=squadron-manager paths=./internal/... output:rbac:dir=config/rbac
	hack/feed-installs.sh
	go run ./hack/apidoc docs/api.md $(patsubst %,config/crd/bases/carrier.ocgi.dev_%.yaml,$(DOCUMENTED))

$(CONTROLLER_GEN): hack/tools/gen/go.mod
	go -C hack/tools/gen build -o "$(CURDIR)/$@" sigs.k8s.io/controller-tools/cmd/controller-gen

$(GOLANGCI_LINT): hack/tools/lint/go.mod
	go -C hack/tools/lint build -o "$(CURDIR)/$@" github.com/golangci/golangci-lint/v2/cmd/golangci-lint

# This builds buf's plugins too.
$(BUF): hack/tools/proto/go.mod
	go -C hack/tools/proto build -o "$(CURDIR)/bin/" tool
	@touch $@
