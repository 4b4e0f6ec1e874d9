#!/bin/bash
# Follows docs/it.md inside the guest, as an administrator with sudo. /mnt has this folder, both packages and a certificate.
set -euo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"; sudo journalctl -u reckon -n 40 --no-pager' ERR
shop=/srv/shop.db

step() { printf '\n== %s\n' "$*"; }
fails() { ! "$@"; }
pid() { systemctl show reckon --property MainPID --value; }
init() { printf '%s\n' "sqlite:$shop" none UTC USD summaries | sudo reckon init "$@"; }
serving() { eventually curl -fsS http://127.0.0.1:7411/readyz; }

has() {
  local text
  text=$(cat)
  echo "$text"
  [[ $text == *"$1"* ]]
}

eventually() {
  for _ in {1..60}; do
    if "$@" &>/dev/null; then return; fi
    sleep 2
  done
  false
}

sudo sqlite3 $shop "CREATE TABLE orders (region TEXT, total INTEGER); INSERT INTO orders VALUES ('North', 1250), ('South', 731), ('North', 96)"
python3 /mnt/mailbox.py &
# With no network, apt must know of no recommended package to fetch.
sudo rm -r /var/lib/apt/lists

step 'The last release, on a workstation'
sudo apt install -y /mnt/old/reckon_*_amd64.deb
init
sudo reckon service install
report=$(sudo reckon report import /mnt/report.json --json | jq -r .id)

step 'An upgrade'
sudo apt install -y /mnt/new/reckon_*_amd64.deb
serving
sudo reckon health | has 'ok    service.version'
sudo ls /var/lib/reckon | has reckon.db.format-
reckon extension ~/reckon-extension

step 'Installing the service again, after it has failed'
# systemd gives up on a unit that is started too often.
fails sudo sh -ec 'for _ in $(seq 20); do systemctl restart reckon; done'
systemctl is-failed reckon
sudo reckon service uninstall
fails sudo reckon service status | has 'not installed'
sudo reckon service install
systemctl is-enabled reckon

step 'Changing the configuration'
connector=$(pid)
printf '[mail]\nurl = "smtp://127.0.0.1:2525"\nfrom = "reckon@example.com"\ndomains = ["example.com"]\n' | sudo tee -a /etc/reckon/reckon.toml
sudo reckon reload
sudo systemctl reload reckon
curl -fsS http://127.0.0.1:7411/metrics | grep ^reckon_reloads | has '{taken="true"} 2'

step 'A schedule'
sudo reckon schedule add "$report" --cron "0 8 * * MON" --to finance@example.com
sudo date --set 'next Monday 07:59:58'
eventually test -s mail.txt
has "Revenue is $(sqlite3 $shop 'SELECT sum(total) FROM orders') in all." <mail.txt
grep image/png mail.txt
grep spreadsheetml mail.txt
# Chromium's own sandbox gives a renderer a user namespace.
renderer=$(pgrep --uid reckon --newest --full -- --type=renderer)
namespace=$(sudo readlink "/proc/$renderer/ns/user")
test "$namespace" != "$(readlink /proc/self/ns/user)"
sudo reckon health | has 'ok    schedules.runs'

step 'A crash'
sudo kill -KILL "$connector"
eventually fails pgrep --uid reckon chromium
serving

step 'Backup and restore'
sudo reckon backup /var/backups/reckon.db
sudo reckon service stop
sudo sh -c 'mv /var/lib/reckon/reckon.db* /root'
sudo reckon restore /var/backups/reckon.db
sudo reckon service start
serving
sudo reckon report list | has "$report"

step 'Removing the package'
sudo apt remove -y reckon
fails systemctl cat reckon
fails pgrep --uid reckon
sudo test -s /etc/reckon/reckon.toml -a -s /var/lib/reckon/reckon.db

step "A team's server from nothing, on a port below 1024"
sudo sh -ec 'rm -r /etc/reckon/* /var/lib/reckon; userdel reckon'
sudo cp /mnt/cert.pem /etc/reckon
sudo install -m 600 /mnt/key.pem /etc/reckon
sudo apt install -y /mnt/new/reckon_*_amd64.deb
init --listen 0.0.0.0:443 --tls-cert /etc/reckon/cert.pem --tls-key /etc/reckon/key.pem
fails sudo reckon service install | has 'FAIL  service.certificate'
sudo chgrp reckon /etc/reckon/key.pem && sudo chmod g+r /etc/reckon/key.pem
sudo reckon pair --user support-1 --env prod
eventually curl -fsS --cacert /etc/reckon/cert.pem https://guest/readyz
sudo reckon health

step PASSED
