version: "3"

tasks:
  mysql:
    desc: Run the database tests against Oracle's MySQL (needs micromamba)
    cmds:
      - sh scripts/setup/packages.sh postgres mariadb sqlite sshd
      - go run ./scripts/testdb run --oracle -- go test -count=1 ./connector/internal/database/...

  pgbouncer:
    desc: Run the database tests with PgBouncer, in transaction mode, in front of PostgreSQL
    cmds:
      - sh scripts/setup/packages.sh postgres pgbouncer mariadb sqlite sshd
      - go run ./scripts/testdb run --pgbouncer -- go test -count=1 ./connector/internal/database/...

  trino:
    desc: Run the database, measure and check tests on Trino too, and TPC-H query 1 in the panel (needs micromamba and Maven)
    deps: [":build:extension"]
    env: { RECKON_TEST_FILE: trino.task.ts }
    cmds:
      - sh scripts/setup/packages.sh chromium postgres mariadb sqlite sshd
      - sh scripts/setup/trino.sh
      - >-
        go run ./scripts/testdb run --trino -- sh -c
        'go test -tags trino -count=1 -p 1 -timeout 60m ./connector/internal/database/... ./connector/internal/metric ./connector/internal/check &&
        go test -count=1 ./connector/internal/app -run TestNoWayCarriesAPrivateCell/trino &&
        cd extension && npx playwright test'
