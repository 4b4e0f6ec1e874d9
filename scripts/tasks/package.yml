version: "3"

vars:
  RELEASE_FLAGS: -trimpath -ldflags "-s -w -X reckon/connector/internal/version.Version={{.VERSION}}"

tasks:
  install:
    desc: Build reckon and install it in GOBIN, or else /usr/local/bin if that is writable, or else Go's bin folder
    deps: [build:extension]
    vars:
      DIR:
        sh: |
          if [ -n "$(go env GOBIN)" ]; then go env GOBIN
          elif [ -w /usr/local/bin ]; then echo /usr/local/bin
          else echo "$(go env GOPATH)/bin"; fi
    cmds:
      - GOBIN={{shellQuote .DIR}} go install -ldflags "-s -w -X reckon/connector/internal/version.Version={{.VERSION}}" ./connector/cmd/reckon
      - cmd: echo Installed reckon in {{shellQuote .DIR}}. Next, run reckon demo or reckon init.
        silent: true

  package:
    desc: Make a release in dist/ (PLATFORMS="linux/amd64" makes fewer)
    deps: [build:extension]
    vars:
      PLATFORMS: '{{.PLATFORMS | default "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64"}}'
      # Packages need a version that sorts: the extension's, then the number of commits.
      RELEASE:
        sh: node -p "require('./extension/manifest.json').version"
      REVISION:
        sh: git rev-list --count HEAD 2>/dev/null || echo 1
    cmds:
      - rm -rf dist
      - for: { var: PLATFORMS }
        task: package:platform
        vars:
          GOOS: '{{.ITEM | splitList "/" | first}}'
          GOARCH: '{{.ITEM | splitList "/" | last}}'
          RELEASE: "{{.RELEASE}}"
          REVISION: "{{.REVISION}}"
      - go run ./scripts/package extension/dist dist/reckon-extension_{{.RELEASE}}.zip

  package:platform:
    internal: true
    vars:
      BINARY: dist/reckon_{{.RELEASE}}_{{.GOOS}}_{{.GOARCH}}{{if eq .GOOS "windows"}}.exe{{end}}
      # Naming the version keeps nfpm's many dependencies out of go.mod.
      NFPM: go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0
    env:
      ARCH: "{{.GOARCH}}"
      BINARY: "{{.BINARY}}"
      RELEASE: "{{.RELEASE}}"
      REVISION: "{{.REVISION}}"
    cmds:
      - CGO_ENABLED=0 GOOS={{.GOOS}} GOARCH={{.GOARCH}} go build {{.RELEASE_FLAGS}} -o {{.BINARY}} ./connector/cmd/reckon
      - for: [deb, rpm]
        cmd: '{{if eq .GOOS "linux"}}{{.NFPM}} package --config scripts/packaging/nfpm.yaml --packager {{.ITEM}} --target dist/{{end}}'
