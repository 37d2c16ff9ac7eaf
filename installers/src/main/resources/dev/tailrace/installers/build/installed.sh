getent passwd @PACKAGE@ >/dev/null ||
  useradd --system --user-group --no-create-home --home-dir /var/lib/@PACKAGE@ --shell /usr/sbin/nologin @PACKAGE@
if [ ! -d /var/lib/@PACKAGE@ ]; then
  install -d -m 0700 -o @PACKAGE@ -g @PACKAGE@ /var/lib/@PACKAGE@
  echo "To set it up and start it, see: @PACKAGE@ install --help"
fi
install -d /etc/tailrace
if [ ! -e /etc/tailrace/@NOUN@.env ]; then
  (umask 077 && echo '# Variables of the service, such as TAILRACE_JAVA_OPTS=-Xmx2g' >/etc/tailrace/@NOUN@.env)
fi
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload
  systemctl try-restart @PACKAGE@
fi
