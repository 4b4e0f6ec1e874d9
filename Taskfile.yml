version: "3"

includes:
  test: scripts/tasks/databases.yml
  fuzz: { taskfile: scripts/tasks/fuzz.yml, flatten: true }
  package: { taskfile: scripts/tasks/package.yml, flatten: true }
  stress: { taskfile: scripts/tasks/stress.yml, flatten: true }
  wine: { taskfile: scripts/tasks/wine.yml, flatten: true }
  systemd: { taskfile: scripts/tasks/systemd.yml, flatten: true }

# A task that several others need runs once.
run: when_changed

vars:
  VERSION:
    sh: git describe --tags --always --dirty 2>/dev/null || echo dev
  JOINT_ARGS: protocol/args.gen.go
  WIRE_TYPES: extension/src/connector/protocol.gen.ts

tasks:
  default:
    silent: true
    cmd: go tool task --list

  demo:
    desc: Build Reckon and try it on a sample shop (add `-- --headless` to only run the worked example)
    deps: [build, setup:browser]
    interactive: true
    cmd: bin/reckon{{exeExt}} demo --screenshot bin/demo.png {{.CLI_ARGS}}

  screenshot:
    desc: Take the pictures in the README and the guide
    cmds:
      - task: demo
        vars: { CLI_ARGS: --headless --screenshot docs/panel.png }
      - cd extension && npx playwright test --config guide

  build:
    desc: Build bin/reckon, with the extension inside it
    deps: [build:extension]
    cmd: go build -ldflags "-s -w -X reckon/connector/internal/version.Version={{.VERSION}}" -o bin/ ./connector/cmd/reckon

  build:extension:
    desc: Build the unpacked extension into extension/dist
    deps: [setup:npm]
    cmd: node extension/build.mjs

  generate:
    desc: Write the tools' joint arguments, and the extension's wire types, from the protocol package
    cmds:
      # The generator is built from the file that it replaces.
      - args=$(go run ./scripts/gentypes args) && echo "$args" > {{.JOINT_ARGS}}
      - go run ./scripts/gentypes > {{.WIRE_TYPES}}

  test:
    desc: Run the Go, TypeScript and browser tests
    cmds:
      - sh scripts/setup/packages.sh chromium postgres mariadb sqlite compiler pdftotext sshd
      - task: test:unit
      - task: test:go
      - task: test:browser

  test:quick:
    desc: Run the linters, the type check and the tests that need no server or browser
    vars:
      PACKAGES:
        sh: go list -f '{{`{{.ImportPath}} {{.TestImports}} {{.XTestImports}}`}}' ./... | grep -v -E '/(testdb|sshtest|browser|headless)\b' | cut -d ' ' -f 1 | xargs
    cmds:
      - task: lint
      - task: test:unit
      - go test {{.PACKAGES}}

  test:go:
    desc: Run the Go tests on throw-away database servers, the concurrent packages under the race detector
    deps: [build:extension]
    vars:
      # Those that share memory between goroutines. The slowest come first, so that none is left to run alone.
      CONCURRENT: >-
        ./connector/internal/{app,schedule,headless,database,store,investigation,mcp,readers,access,checkout,browser,agent/hosted}
        ./connector/internal/database/{environment,engine,bastion,resolver,slots,tenants,password,sqlite,trino}
      # SQLite is C, translated. Watching each of its bytes is slow, and finds no race of ours.
      # Its driver must be watched: the linker may take sync.Map's code from there, and an unwatched copy makes false races.
      RACE: -race -gcflags=modernc.org/sqlite/lib=-race=false -gcflags=modernc.org/libc=-race=false
      # The slow packages mostly wait, on servers and time limits, so three run at once even on two cores.
      # The linters have already run vet.
      TEST: go run ./scripts/testdb run -- go test -vet=off -p 3 -timeout 30m
    cmds:
      - sh scripts/setup/packages.sh chromium postgres mariadb sqlite compiler sshd
      - "{{.TEST}} {{.RACE}} {{.CLI_ARGS | default .CONCURRENT}}"
      - '{{if not .CLI_ARGS}}{{.TEST}} $(go list ./... | grep -v -x -F "$(go list {{.CONCURRENT}})"){{end}}'

  test:unit:
    desc: Run the extension's unit tests
    deps: [setup:npm]
    dir: extension
    cmd: npx vitest run {{.CLI_ARGS}}

  test:browser:
    desc: Run the tests that drive the extension in Chromium
    deps: [setup:npm]
    dir: extension
    cmds:
      - sh ../scripts/setup/packages.sh chromium postgres mariadb pdftotext
      - npx playwright test {{.CLI_ARGS}}

  test:scale:
    desc: Run the browser tests that have larger cases, with a million rows, every engine and every format
    env: { RECKON_SCALE: "1" }
    deps: [setup:npm]
    dir: extension
    cmds:
      - sh ../scripts/setup/packages.sh chromium postgres mariadb
      - npx playwright test $(grep -l atScale tests/*.spec.ts) {{.CLI_ARGS}}

  test:live:
    desc: Ask the demo's test questions through a real model, and mark the answers (add `-- --config FILE` for that file's model)
    deps: [build, setup:browser]
    silent: true
    cmd: bin/reckon{{exeExt}} eval --demo {{.CLI_ARGS}}

  test:local:
    desc: Ask the same of a small model on this machine, under llama.cpp (needs micromamba; very slow on two cores)
    env: { RECKON_TEST_FILE: local-model.task.ts }
    deps: [setup:npm]
    dir: extension
    cmds:
      - sh ../scripts/setup/packages.sh chromium
      - sh ../scripts/model/install.sh
      - npx playwright test {{.CLI_ARGS}}

  test:office:
    desc: Open the month-end workbook and a CSV in LibreOffice, and compare their values
    env: { RECKON_TEST_FILE: office.task.ts }
    deps: [setup:npm]
    dir: extension
    cmds:
      - sh ../scripts/setup/packages.sh chromium libreoffice
      - npx playwright test

  test:conformance:
    desc: Run the MCP project's conformance suite against the connector (needs micromamba, for Node 22)
    env: { RECKON_TEST_FILE: conformance.task.ts }
    deps: [setup:npm]
    dir: extension
    cmds:
      - test -x ../.tools/conformance/node/bin/node || micromamba create -y -q -p "$PWD/../.tools/conformance/node" --override-channels -c conda-forge nodejs=22
      - npm install --silent --prefix ../.tools/conformance @modelcontextprotocol/conformance@0.1.16
      - npx playwright test

  lint:
    desc: Run the linters and the type check, and check that generated files are up to date
    deps: [setup:npm]
    cmds:
      - go run ./scripts/gentypes args | diff {{.JOINT_ARGS}} - || { echo 'Run `go tool task generate`.'; exit 1; }
      - go run ./scripts/gentypes | diff {{.WIRE_TYPES}} - || { echo 'Run `go tool task generate`.'; exit 1; }
      - extension/node_modules/.bin/biome check --error-on-warnings
      - extension/node_modules/.bin/tsc --project extension
      - sh scripts/setup/golangci-lint.sh run ./...

  setup:npm:
    internal: true
    dir: extension
    sources: [package.json, package-lock.json]
    generates: [node_modules/.package-lock.json]
    cmd: npm install --no-save --ignore-scripts --no-audit --no-fund

  setup:browser:
    internal: true
    platforms: [linux, darwin]
    # With no browser the demo still serves, and says how to load the extension by hand.
    cmd: sh scripts/setup/packages.sh browser || true
