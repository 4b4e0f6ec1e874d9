#!/bin/sh
# Runs guest.sh in the image, with no network, and leaves the image as it was.
#
#   boot.sh FOLDER OLD.deb NEW.deb    FOLDER has the image, and takes console.log
set -eu
PATH=$PATH:/usr/sbin
folder=$1
files=$folder/files

rm -rf "$files" "$files.disk"
cp -r "$(dirname "$0")" "$files"
install -D -m 644 -t "$files/old" "$2"
install -D -m 644 -t "$files/new" "$3"
openssl req -x509 -newkey ed25519 -noenc -days 90 -subj /CN=guest -addext subjectAltName=DNS:guest -out "$files/cert.pem" -keyout "$files/key.pem"
chmod -R a+rX "$files"
mke2fs -q -t ext4 -d "$files" "$files.disk" 200M

# With -icount the guest's clock counts instructions, so slow emulation trips none of Reckon's time limits.
qemu-system-x86_64 -accel tcg -icount shift=0 -cpu max -smp 1 -m 3G \
  -nodefaults -nic none -display none -serial stdio -no-reboot \
  -kernel "$folder/image/kernel" -initrd "$folder/image/initrd" -append 'root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off' \
  -drive "file=$folder/image/disk,format=raw,if=virtio,snapshot=on" \
  -drive "file=$files.disk,format=raw,if=virtio,readonly=on" </dev/null | tee "$folder/console.log"
grep -q '^== PASSED' "$folder/console.log"
