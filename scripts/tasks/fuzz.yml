version: "3"

tasks:
  fuzz:
    desc: Fuzz the connection-string parser, the SQL tokenizer and the checks (TIME=5m each)
    vars:
      TIME: '{{.TIME | default "5m"}}'
    cmds:
      - go test ./connector/internal/database/dsn -run '^$' -fuzz FuzzParse -fuzztime {{.TIME}} -fuzzminimizetime 2s
      - go test ./connector/internal/database/guard -run '^$' -fuzz FuzzTokens -fuzztime {{.TIME}} -fuzzminimizetime 2s
      - go test ./connector/internal/check -run '^$' -fuzz FuzzSuspect -fuzztime {{.TIME}} -fuzzminimizetime 2s
