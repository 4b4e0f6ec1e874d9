version: "3"

vars:
  GUEST: .tools/systemd
  RELEASED: b3fd1b8

tasks:
  test:systemd:
    desc: Follow the manual for IT in a Debian guest, with the .deb and real systemd (needs root on amd64 Debian; slow)
    cmds:
      - sh scripts/setup/packages.sh debootstrap qemu
      - test -e {{.GUEST}}/image/disk || sh scripts/systemd/image.sh {{.GUEST}}/image
      - task: systemd:released
      - task: package
        vars: { PLATFORMS: linux/amd64 }
      - sh scripts/systemd/boot.sh {{.GUEST}} {{.GUEST}}/{{.RELEASED}}/dist/*.deb dist/*.deb

  systemd:released:
    internal: true
    status: ["test -e {{.GUEST}}/{{.RELEASED}}/dist/SHA256SUMS"]
    cmds:
      - rm -rf {{.GUEST}}/{{.RELEASED}}
      - git clone --quiet --no-checkout . {{.GUEST}}/{{.RELEASED}}
      - cd {{.GUEST}}/{{.RELEASED}} && git checkout --quiet {{.RELEASED}} && go tool task package PLATFORMS=linux/amd64
