docker run --env-file ../.env image
