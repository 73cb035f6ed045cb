# "make help" lists the targets. Each does its own set-up, and keeps what it fetches in bin/.

CONTROLLER_GEN := bin/controller-gen
GOLANGCI_LINT := bin/golangci-lint
BUF := bin/buf
# gRPC's tracing pages bring in templates, with which the linker keeps every method: 4 MiB more in each sidecar.
GO_BUILD := go build -tags grpcnotrace -o bin/
WITH_ASSETS = assets=$$(hack/assets.sh) && KUBEBUILDER_ASSETS=$$assets

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: build
build: ## Build the commands and the example game into bin/.
	$(GO_BUILD) ./cmd/... ./hack/example-game

.PHONY: demo
demo: build ## Tour a local control plane with simulated nodes. EXIT=1 stops after the tour.
	@go build -o bin/ ./hack/demo
	@$(WITH_ASSETS) exec bin/demo $(if $(filter-out 0,$(EXIT)),--exit)

.PHONY: test
test: ## Run the unit, simulation and API server tests.
	$(WITH_ASSETS) go test -timeout 20m ./...

.PHONY: conformance
conformance: ## Run Agones' Node SDK against the sidecar. Needs Node 20 and npm.
	$(GO_BUILD) ./cmd/sidecar
	cd test/agones-node && npm ci --ignore-scripts --no-audit --no-fund && node --test conformance.test.js

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run golangci-lint and go vet.
	$(GOLANGCI_LINT) run
	go vet ./...

.PHONY: generate
generate: generate-api generate-proto ## Regenerate Go code. The two halves are targets too.

.PHONY: generate-api
generate-api: $(CONTROLLER_GEN)
	$(CONTROLLER_GEN) object paths=./api/...

.PHONY: generate-proto
generate-proto: $(BUF)
	$(BUF) generate proto --template proto/buf.gen.yaml

.PHONY: manifests
manifests: $(CONTROLLER_GEN) ## Regenerate the CRDs and the manager's role.
	$(CONTROLLER_GEN) crd:generateEmbeddedObjectMeta=true paths=./api/... output:crd:dir=config/crd/bases
	go run ./hack/crdpolish config/crd/bases/*.yaml
	$(CONTROLLER_GEN) rbac:roleName=squadron-manager paths=./internal/... output:rbac:dir=config/rbac

$(CONTROLLER_GEN): hack/tools/gen/go.mod
	go -C hack/tools/gen build -o "$(CURDIR)/$@" sigs.k8s.io/controller-tools/cmd/controller-gen

$(GOLANGCI_LINT): hack/tools/lint/go.mod
	go -C hack/tools/lint build -o "$(CURDIR)/$@" github.com/golangci/golangci-lint/v2/cmd/golangci-lint

# This builds buf's plugins too.
$(BUF): hack/tools/proto/go.mod
	go -C hack/tools/proto build -o "$(CURDIR)/bin/" tool
	@touch $@
