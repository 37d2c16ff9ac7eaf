#!/bin/sh
# The Windows installer under Wine: silent installs, services, the command line, an upgrade and removal.
set -eu
installers=$1 work=$2
export WINEPREFIX="$work/wine" WINEDLLOVERRIDES='mscoree,mshtml=' WINEDEBUG=-all
unset JAVA_HOME DISPLAY
programs="$WINEPREFIX/drive_c/Program Files/Tailrace" data=$WINEPREFIX/drive_c/ProgramData url=https://127.0.0.1:8443

step() { printf '\n== %s\n' "$1"; }
fail() { echo "FAILED: $1" && tail -n 20 "$programs/setup.log" "$data"/tailrace-*/logs/* && exit 1; }
soon() {
  for _ in $(seq 30); do
    if "$@" >"$work/out" 2>&1; then return; fi
    sleep 1
  done
  "$@" || fail "$*"
}
setup() { wine "$installers"/tailrace-*-setup.exe /S "$@" || fail "the installer ended with $?"; }
tailrace() { wine cmd /c 'C:\Program Files\Tailrace\console\bin\tailrace.cmd' "$@"; }
# Java under Wine cannot read a pipe of Linux's.
signs_in() { tailrace login $url --user admin@example.com --password-stdin --ca 'C:\ProgramData\tailrace-appliance\ca.pem' <"$work/password"; }
shows() { tailrace "$1" list | grep "$2"; }
runs() { wine sc query "tailrace-$1" | grep -q RUNNING; }
code() { tailrace "$1" join-code | tr -d '\r'; }

ip link set lo up
mkdir "$WINEPREFIX"
echo 'a password' >"$work/password"
wineserver -p
wine winecfg -v win10 2>/dev/null

step "The appliance and the command line"
TAILRACE_ADMIN_PASSWORD='a password' setup /COMPONENTS=appliance,console /ADMIN=admin@example.com /LISTEN=127.0.0.1:8443
runs appliance || fail "the appliance's service does not run"
soon signs_in
tailrace whoami

step "An agent by its join code, which also upgrades what is there"
setup /COMPONENTS=agent /APPLIANCE=$url "/JOINCODE=$(code agent)" /NAME=edge
soon tailrace agent approve edge
soon shows agent 'approved *online'
cat "$work/out"
grep -q 'The appliance has stopped' "$data/tailrace-appliance/logs/appliance.log" || fail "the appliance was not stopped cleanly"

step "Remove"
wine "$programs/uninstall.exe" /S
soon test ! -e "$programs"
if runs appliance || runs agent; then fail "a service still runs"; fi
[ -s "$data/tailrace-appliance/store.mv.db" ] || fail "removal took the data"
