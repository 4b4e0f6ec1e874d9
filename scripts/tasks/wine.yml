version: "3"

tasks:
  test:wine:
    desc: Run the Windows binary under Wine, from init to a restored backup (needs Debian on amd64)
    env: { RECKON_TEST_FILE: wine.task.ts }
    deps: [setup:npm]
    dir: extension
    cmds:
      - sh ../scripts/setup/packages.sh wine compiler postgres
      - npx playwright test
