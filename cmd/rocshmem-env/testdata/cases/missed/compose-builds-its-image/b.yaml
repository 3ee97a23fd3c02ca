services:
  app:
    image: app
