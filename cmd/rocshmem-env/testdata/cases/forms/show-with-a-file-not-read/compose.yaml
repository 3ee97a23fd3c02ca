services:
  app: {image: app, env_file: absent.env}  # want note unresolved
# args: show compose.yaml
