# The hub on PostgreSQL. Put POSTGRES_PASSWORD in a .env beside this file: see docs/reference/operations.md.
name: wigwag-postgres

services:
  hub:
    extends: { file: hub.yaml, service: hub }
    environment:
      WIGWAG_DB: postgres://wigwag@postgres/wigwag?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?put it in packaging/compose/.env}
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wigwag
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in packaging/compose/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, since the server that sets the database up listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wigwag]
      interval: 5s
      start_period: 60s

volumes:
  hub:
  postgres:
