version: v2
plugins:
  - local: bin/protoc-gen-go
    out: .
    opt: module=github.com/squadron-dev/squadron
  - local: bin/protoc-gen-go-grpc
    out: .
    opt: module=github.com/squadron-dev/squadron
  - local: bin/protoc-gen-grpc-gateway
    out: .
    strategy: all
    opt:
      - module=github.com/squadron-dev/squadron
      - grpc_api_configuration=proto/rest.yaml
