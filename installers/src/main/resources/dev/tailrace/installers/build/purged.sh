# A data folder that was chosen elsewhere stays.
rm -rf /var/lib/@PACKAGE@ /var/log/@PACKAGE@ /etc/tailrace/@NOUN@.env /etc/tailrace/@NOUN@.data-dir /etc/systemd/system/@PACKAGE@.service
rmdir /etc/tailrace 2>/dev/null || true
