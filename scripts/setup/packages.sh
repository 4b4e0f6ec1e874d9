#!/bin/sh
# Installs what is missing from the system's packages if it may, and otherwise prints the command that does.
#
#   packages.sh NEED...    each one of: browser (Chrome, Chromium or Edge), chromium, postgres, pgbouncer, mariadb, sqlite, compiler,
#                          pdftotext, libreoffice, sshd, wine, debootstrap, qemu
set -eu

# Database servers and macOS browsers are installed off the PATH.
for folder in /usr/sbin /usr/lib/postgresql/*/bin /opt/homebrew/opt/postgresql*/bin /usr/local/opt/postgresql*/bin \
  /Applications/*Chrom*.app/Contents/MacOS /Applications/*Edge.app/Contents/MacOS; do
  PATH="$PATH:$folder"
done

has() {
  for program; do
    if command -v "$program" >/dev/null; then return 0; fi
  done
  return 1
}

present() {
  case $1 in
    browser) present chromium || has google-chrome google-chrome-stable "Google Chrome" microsoft-edge microsoft-edge-stable "Microsoft Edge" ;;
    chromium) [ -n "${RECKON_BROWSER:-}" ] || has chromium chromium-browser Chromium ;;
    postgres) has initdb ;;
    pgbouncer) has pgbouncer ;;
    mariadb) has mariadbd ;;
    sqlite) has sqlite3 ;;
    pdftotext) has pdftotext ;;
    libreoffice) has soffice ;;
    sshd) has sshd ;;
    wine) has wine ;;
    debootstrap) has debootstrap ;;
    qemu) has qemu-system-x86_64 ;;
    compiler) has cc ;; # Go's race detector needs one.
  esac
}

package() {
  case $manager:$1 in
    *:browser | *:chromium) echo chromium ;;
    dnf:postgres) echo postgresql-server postgresql-contrib ;;
    *:postgres) echo postgresql ;;
    *:pgbouncer) echo pgbouncer ;;
    brew:mariadb) echo mariadb ;;
    *:mariadb) echo mariadb-server ;;
    apt-get:sqlite) echo sqlite3 ;;
    *:sqlite) echo sqlite ;;
    brew:pdftotext) echo poppler ;;
    *:pdftotext) echo poppler-utils ;;
    brew:libreoffice) echo libreoffice ;;
    *:libreoffice) echo libreoffice-calc ;;
    brew:sshd) echo openssh ;;
    *:sshd) echo openssh-server ;;
    apt-get:wine) echo wine wine64 ;;
    *:wine) echo wine ;;
    *:debootstrap) echo debootstrap ;;
    *:qemu) echo qemu-system-x86 ;;
    apt-get:compiler) echo gcc libc6-dev ;;
    *:compiler) echo gcc ;;
  esac
}

for manager in apt-get dnf brew unknown; do
  if has "$manager"; then break; fi
done

missing=
for need; do
  present "$need" || missing="$missing $(package "$need")"
done
[ -n "$missing" ] || exit 0

sudo="sudo "
if [ "$(id -u)" = 0 ] || [ "$manager" = brew ]; then sudo=; fi

case $manager in
  apt-get) install="${sudo}apt-get update && ${sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y -o DPkg::Lock::Timeout=600$missing" ;;
  dnf) install="${sudo}dnf install -y$missing" ;;
  brew) install="brew install$missing" ;;
  *)
    echo "Install these from your system's packages, then try again:$missing" >&2
    exit 1
    ;;
esac

# Qemu recommends a whole desktop's libraries.
case $manager:$missing in
  apt-get:*qemu*) install="$install --no-install-recommends" ;;
esac

# Tests start an sshd of their own. The package's service must not open a port, now or at the next boot.
case $manager:$missing in
  apt-get:*openssh-server*) install="${sudo}mkdir -p /etc/ssh && ${sudo}touch /etc/ssh/sshd_not_to_be_run && $install" ;;
  dnf:*openssh-server*) install="$install && ${sudo}systemctl disable sshd.service" ;;
esac

if [ -n "$sudo" ] && ! sudo -n true 2>/dev/null; then
  printf 'Some packages are missing. Run this, then try again:\n\n  %s\n\n' "$install" >&2
  exit 1
fi
echo "Installing$missing" >&2
sh -c "$install"
