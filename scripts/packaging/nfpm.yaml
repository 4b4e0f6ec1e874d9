# The unit is not here: `reckon service install` writes it, with this machine's data_dir and port.
name: reckon
arch: ${ARCH}
version: ${RELEASE}
release: ${REVISION}
section: database
maintainer: Reckon
description: |
  Computed answers about a private database
  The connector runs read-only queries and streams the rows to the Reckon
  extension for Chrome. The model reads a sample of the rows, or none.
# Chromium is for schedules, `reckon report run`, `reckon ask --browser` and the tools of MCP that compute.
recommends: [ca-certificates, chromium]
contents:
  - src: ${BINARY}
    dst: /usr/bin/reckon
    expand: true
    file_info: { mode: 0755 }
  - src: docs/*.md
    dst: /usr/share/doc/reckon/
    file_info: { mode: 0644 }
  - src: docs/*.png
    dst: /usr/share/doc/reckon/
    file_info: { mode: 0644 }
  - src: docs/guide/*.png
    dst: /usr/share/doc/reckon/guide/
    file_info: { mode: 0644 }
  - src: scripts/packaging/chrome-policy.json
    dst: /usr/share/doc/reckon/chrome-policy.json
    file_info: { mode: 0644 }
scripts:
  postinstall: scripts/packaging/postinstall.sh
  preremove: scripts/packaging/preremove.sh
