# Keeps two databases in step while both are written.
#
#   tailrace apply -f both-directions.yaml
#   tailrace pipeline prepare east-to-west
#   tailrace pipeline start east-to-west
#   tailrace pipeline wait east-to-west --caught-up
#   tailrace pipeline start east-to-west-back
#   tailrace pipeline wait east-to-west-back --caught-up
#
# Write to west only after that.

connections:
  - name: east
    engine: postgres
    host: east.example.com
    database: shop
    # Each database is a source and a target, so its user needs the rights of both.
    user: replicator
    secret: env:EAST

  - name: west
    engine: postgres
    host: west.example.com
    database: shop
    user: replicator
    secret: env:WEST

pipelines:
  - name: east-to-west
    agent: edge-1
    source:
      connection: east
    # Each table needs a key.
    tables: ["public.*"]
    targets:
      - connection: west

  # tailrace pipeline reverse east-to-west --conflicts latest-commit creates such a pipeline, and starts it.
  - name: east-to-west-back
    agent: edge-1
    reverse:
      of: east-to-west
      # Of two writes to one key, the later commit wins. With "prefer: east" in its place, east's does.
      conflicts: latest-commit
    source:
      connection: west
    tables: ["public.*"]
    targets:
      - connection: east
