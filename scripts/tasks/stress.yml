version: "3"

tasks:
  bench:
    desc: Measure speed and memory against the database's own export and DBHub (Linux only)
    deps: [setup:npm]
    dir: extension
    cmds:
      - sh ../scripts/setup/packages.sh chromium postgres mariadb
      - sh ../scripts/setup/dbhub.sh
      - npx playwright test --config bench {{.CLI_ARGS}}

  bench:trino:
    desc: Measure a million rows from Trino against its own client (needs micromamba and Maven)
    deps: [setup:npm]
    env: { RECKON_TEST_FILE: trino.task.ts }
    cmds:
      - sh scripts/setup/packages.sh chromium postgres mariadb
      - sh scripts/setup/trino.sh
      - go run ./scripts/testdb run --trino -- sh -c 'cd extension && npx playwright test --config bench'

  faults:
    desc: Inject seeded faults into turns in the real panel, and into scheduled runs and upgrades (RUNS=500)
    deps: [build:extension]
    dir: extension
    vars:
      RUNS: "{{.RUNS | default 500}}"
      UNATTENDED: "{{div .RUNS 5}}"
    cmds:
      - sh ../scripts/setup/packages.sh chromium postgres mariadb
      - go test -v -count 1 -timeout 0 -run TestFaults ../connector/internal/schedule -args -faults {{.UNATTENDED}}
      - RECKON_SCHEDULES=5 go run ../scripts/testdb run -- go test -v -count 1 -timeout 0 -run TestTwoConnectorsAndKills ../connector/internal/schedule
      - RECKON_UPGRADE_RUNS={{div .RUNS 10}} RECKON_FAULT_RUNS={{sub .RUNS .UNATTENDED}} npx playwright test faults --fully-parallel {{.CLI_ARGS}}

  replays:
    desc: Check that random investigations give the same figures when replayed (SEEDS=1000)
    deps: [setup:npm]
    dir: extension
    cmds:
      - sh ../scripts/setup/packages.sh chromium
      - RECKON_REPLAY_SEEDS={{.SEEDS | default 1000}} npx playwright test replay-property

  load:
    desc: Keep 500 users who ask or read, schedules and MCP clients on two connectors for ten minutes (add `-- -users 20 -for 1m` to change that)
    deps: [build]
    cmds:
      - sh scripts/setup/packages.sh chromium postgres mariadb
      - go run ./scripts/testdb run -- go test -tags load -run TestLoad -count 1 -timeout 0 -v ./connector/internal/app -args -reckon "{{.ROOT_DIR}}/bin/reckon" {{.CLI_ARGS}}
