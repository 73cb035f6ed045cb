# One target for each image: manager (the default), sidecar and example-game. docs/install.md has the commands.

FROM --platform=$BUILDPLATFORM golang:1.26 AS source
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ENV CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH GOFLAGS="-trimpath -tags=grpcnotrace"

FROM source AS build-example-game
RUN --mount=type=cache,target=/root/.cache/go-build go build -ldflags="-s -w" -o /out/ ./hack/example-game

FROM source AS build-sidecar
RUN --mount=type=cache,target=/root/.cache/go-build go build -ldflags="-s -w" -o /out/ ./cmd/sidecar

FROM source AS build-manager
RUN --mount=type=cache,target=/root/.cache/go-build go build -ldflags="-s -w" -o /out/ ./cmd/manager

FROM scratch AS example-game
COPY --from=build-example-game /out/example-game /
ARG GAME_BUILD=v1
ENV GAME_BUILD=$GAME_BUILD
USER 65532:65532
ENTRYPOINT ["/example-game"]

FROM scratch AS sidecar
COPY --from=build-sidecar /out/sidecar /
USER 65532:65532
ENTRYPOINT ["/sidecar"]

FROM scratch AS manager
COPY --from=build-manager /out/manager /
USER 65532:65532
ENTRYPOINT ["/manager"]
