# Keeps a distant database in step through a relay: one agent beside the source, and one beside the target.
#
#   tailrace agent relay far-1 --address far1.example.com
#   tailrace agent test-link edge-1 far-1
#   tailrace apply -f shop-to-far.yaml
#   tailrace pipeline prepare shop-to-far
#   tailrace pipeline start shop-to-far

connections:
  - name: shop
    engine: postgres
    host: db1.example.com
    database: shop
    user: replicator
    # Only edge-1 needs this secret.
    secret: env:SHOP

  - name: far
    engine: postgres
    host: db.far.example.com
    database: shop
    user: loader
    # Only far-1 needs this one.
    secret: env:FAR

pipelines:
  - name: shop-to-far
    # The apply agent. It listens on TCP 7420.
    agent: far-1
    source:
      connection: shop
      # The capture agent. It dials far-1, and goes on capturing while the link is down.
      agent: edge-1
    tables: ["public.*"]
    targets:
      - connection: far
