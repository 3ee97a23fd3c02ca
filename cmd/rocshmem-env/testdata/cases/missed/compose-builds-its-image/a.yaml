# args: diff a.yaml b.yaml
services:
  app:  # want note unresolved "not compared"
    build: support
