services:
  greeter:
    image: greeter
    ports: ["8080:8080"]
    secrets: [token]
    environment:
      GREETER_TOKEN_FILE: /run/secrets/token
      GREETER_HTTP_ADDRESS: 0.0.0.0
      GREETER_LOG_LEVEL: debug

secrets:
  token:
    environment: TOKEN
