#!/bin/sh
# Builds a small Debian, of this machine's release and from its mirror, into the folder $1: a disk, a kernel and an initrd.
# At boot it mounts the second disk at /mnt and runs /mnt/guest.sh, with the serial port as its terminal.
set -eu
PATH=$PATH:/usr/sbin
out=$1
root=$out/root
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $release" | head -n 1)
: "${mirror:?apt knows no Debian mirror. Run apt-get update, on a Debian machine.}"

rm -rf "$out"
mkdir -p "$out"
debootstrap --variant=minbase "$release" "$root" "$mirror"
DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install -y --no-install-recommends \
  linux-image-cloud-amd64 systemd-sysv dbus udev sudo procps curl jq sqlite3 python3 chromium
chroot "$root" apt-get clean
chroot "$root" useradd --create-home --shell /bin/bash it
echo 'it ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/it"
echo guest >"$root/etc/hostname"
echo '127.0.0.1 localhost guest' >"$root/etc/hosts"
printf '/dev/vda / ext4 defaults\n/dev/vdb /mnt ext4 ro\n' >"$root/etc/fstab"
cat >"$root/etc/systemd/system/guest.service" <<'UNIT'
[Unit]
After=multi-user.target
SuccessAction=poweroff-force
FailureAction=poweroff-force

[Service]
User=it
WorkingDirectory=~
ExecStart=/bin/bash /mnt/guest.sh
StandardInput=tty
TTYPath=/dev/ttyS0

[Install]
WantedBy=multi-user.target
UNIT
chroot "$root" systemctl enable guest
chroot "$root" systemctl mask serial-getty@ttyS0

cp "$root"/boot/vmlinuz-* "$out/kernel"
cp "$root"/boot/initrd.img-* "$out/initrd"
mke2fs -q -t ext4 -d "$root" "$out/disk.part" 4G
rm -rf "$root"
mv "$out/disk.part" "$out/disk"
