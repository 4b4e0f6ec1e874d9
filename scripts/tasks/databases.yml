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
