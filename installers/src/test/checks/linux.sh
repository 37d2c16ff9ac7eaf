#!/bin/sh
# Boots this machine's own system in a container, over a layer that takes its changes and hides its Java, and runs debian.sh there.
set -eu
installers=$1 work=$2 root=$2/root

mount -t tmpfs none "$work"
mkdir "$work/upper" "$work/scratch" "$root"
mount -t overlay none -o "lowerdir=/,upperdir=$work/upper,workdir=$work/scratch" "$root"
rm -rf "$root/usr/lib/jvm" "$root/usr/bin/java"
install -D "$(dirname "$0")/debian.sh" "$root/srv/check/debian.sh"
cat >"$root/etc/systemd/system/check.service" <<UNIT
[Unit]
SuccessAction=exit
FailureAction=exit
[Service]
Type=oneshot
ExecStart=/bin/sh /srv/check/debian.sh
StandardOutput=tty
UNIT

systemd-nspawn --quiet --register=no --keep-unit --private-network --resolv-conf=off --link-journal=no --console=read-only \
  --directory "$root" --bind-ro "$installers:/srv/installers" --boot -- --unit=check.service --show-status=no --log-level=warning systemd.show_status=no
