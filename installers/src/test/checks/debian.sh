#!/bin/sh
# From the packages to a replicated table and back, under systemd.
set -eu
export HOME=/root TAILRACE_BACKUP_PASSPHRASE='a passphrase for the check'
from=/srv/installers url=https://127.0.0.1:8443 data=/var/lib/tailrace-appliance
cd /srv/check

step() { printf '\n== %s\n' "$1"; }
fail() { echo "FAILED: $1" && journalctl --no-pager -n 30 -u 'tailrace-*' && exit 1; }
soon() {
  for _ in $(seq 90); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 1
  done
  "$@" || fail "$*"
}
sql() { runuser -u postgres -- psql -qAt -p 5440 -d "$1" -c "$2"; }
signs_in() { echo 'a password' | tailrace login $url --user admin@example.com --password-stdin --ca $data/ca.pem; }
shows() { tailrace "$1" list | grep -q "$2"; }
replicates() {
  sql shop "INSERT INTO item SELECT max(id) + 1, 'Zoë' FROM item"
  tailrace pipeline wait shop --caught-up --timeout 90s
  sum="SELECT count(*), md5(string_agg(item::text, '' ORDER BY id)) FROM item"
  [ "$(sql shop "$sum")" = "$(sql copy "$sum")" ] || fail "the copy differs"
}

step "No Java, and no network but loopback"
if command -v java; then fail "there is a system Java"; fi
[ "$(ls /sys/class/net)" = lo ] || fail "there is another interface"

step "Install"
dpkg -i $from/tailrace-appliance_*.deb $from/tailrace-agent_*.deb $from/tailrace-console_*.deb
if ls /opt/tailrace/a*/runtime/lib/libawt* 2>/dev/null; then fail "a server has the libraries of a desktop"; fi
echo 'a password' | tailrace-appliance install --admin admin@example.com --password-stdin --listen 127.0.0.1:8443
soon signs_in
tailrace agent join-code | tailrace-agent install --appliance $url --join-code-stdin --name edge
tailrace agent approve edge
soon shows agent online
[ "$(ps -o user:20= -p "$(systemctl show -P MainPID tailrace-agent)")" = tailrace-agent ] || fail "the agent runs as someone else"
if runuser -u nobody -- ls $data; then fail "the data is open to others"; fi
systemd-analyze security --no-pager tailrace-agent | tail -1

step "Replicate"
pg_createcluster -p 5440 -o wal_level=logical -o max_slot_wal_keep_size=1GB "$(find /usr/lib/postgresql -mindepth 1 -maxdepth 1 -printf '%f\n' | tail -1)" check --start -- -E UTF8 --locale=C >/dev/null
sql postgres "CREATE ROLE replicator SUPERUSER LOGIN PASSWORD 'secret'"
sql postgres 'CREATE DATABASE shop'
sql postgres 'CREATE DATABASE copy'
sql shop "CREATE TABLE item (id int PRIMARY KEY, name text); INSERT INTO item SELECT n, md5(n::text) FROM generate_series(1, 10000) n"
cat >shop.yaml <<FILE
connections:
  - {name: shop, engine: postgres, host: 127.0.0.1, port: 5440, database: shop, user: replicator, password: secret, encryption: prefer}
  - {name: copy, engine: postgres, host: 127.0.0.1, port: 5440, database: copy, user: replicator, password: secret, encryption: prefer}
pipelines:
  - {name: shop, agent: edge, source: {connection: shop}, tables: ["public.*"], targets: [{connection: copy}]}
FILE
tailrace apply -f shop.yaml
tailrace pipeline prepare shop
tailrace pipeline start shop --yes
replicates
tailrace pipeline diagnostics shop --out shop.zip 2>&1 | tee diagnostics.out
if grep -q missing diagnostics.out; then fail "the diagnostics lack a part"; fi

step "A killed service comes back, and an upgrade keeps all data"
kill -9 "$(systemctl show -P MainPID tailrace-agent)"
replicates
dpkg -i $from/tailrace-appliance_*.deb $from/tailrace-agent_*.deb
soon tailrace whoami
replicates

step "A broker from the bundle's archive"
tailrace-appliance import-bundle --data-dir $data --from $from/tailrace-*-bundle.tar
archive=$(basename $from/tailrace-broker-*.tar.gz)
tailrace download get "$archive"
tar -xzf "$archive" -C /opt
mkdir -m 755 /srv/logs
tailrace broker join-code |
  /opt/tailrace-broker/bin/tailrace-broker install --appliance $url --join-code-stdin --name db --allow-paths /srv/logs --listen 127.0.0.1:7003
tailrace broker approve db
soon shows broker listening
/opt/tailrace-broker/bin/tailrace-broker uninstall --purge
[ ! -e /var/lib/tailrace-broker ] || fail "a purge left data"

step "Back up, purge and restore"
tailrace-appliance backup --data-dir $data --out appliance.backup
dpkg --purge tailrace-appliance
[ ! -e $data ] || fail "a purge left data"
dpkg -i $from/tailrace-appliance_*.deb
tailrace-appliance restore --data-dir $data --from appliance.backup
tailrace-appliance install
soon shows agent online
replicates

step "Remove"
dpkg -r tailrace-appliance tailrace-agent tailrace-console
if systemctl is-active --quiet tailrace-appliance tailrace-agent; then fail "a service still runs"; fi
[ -s $data/store.mv.db ] || fail "removal took the data"
[ ! -e /opt/tailrace ] || fail "removal left programs"

step "The same from the .rpm, without its dependencies, which Debian does not know by those names"
rpm -i --nodeps --force-debian $from/tailrace-appliance-*.rpm $from/tailrace-console-*.rpm
tailrace-appliance install
soon shows pipeline shop
rpm -e tailrace-appliance tailrace-console
if systemctl is-active --quiet tailrace-appliance; then fail "the service still runs"; fi
[ -s $data/store.mv.db ] || fail "removal took the data"
