# PostgreSQL, Redis, the web server, two workers and a TLS proxy. See docs/server/server.md.
name: hearken

x-hearken: &hearken
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  init: true
  environment:
    HEARKEN_URL: ${HEARKEN_URL:?the https address that people type}
    HEARKEN_SECRET_KEY: ${HEARKEN_SECRET_KEY:?from openssl rand -hex 32}
    DATABASE_URL: postgres://hearken:${POSTGRES_PASSWORD:?from openssl rand -hex 32}@postgres/hearken
    # The database is on Compose's own network, and has no certificate.
    PGSSLMODE: disable
    HEARKEN_BROKER_URL: redis://redis:6379/0
    # Only the proxy's port is published, so nothing else can reach the web server.
    HEARKEN_TRUSTED_PROXY: "*"
    HEARKEN_METRICS_TOKEN: ${HEARKEN_METRICS_TOKEN:-}
    HEARKEN_BACKUP_PUBLIC_KEYS: ${HEARKEN_BACKUP_PUBLIC_KEYS:-}
    HEARKEN_EMAIL_URL: ${HEARKEN_EMAIL_URL:-}
    HEARKEN_EMAIL_FROM: ${HEARKEN_EMAIL_FROM:-}
  volumes:
    - files:/files
    - models:/models

services:
  web:
    <<: *hearken
    command: [serve, --no-worker, --host, 0.0.0.0]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/health/')"]
      interval: 10s
      start_period: 2m

  worker:
    <<: *hearken
    command: [worker]
    deploy: { replicas: 2 }
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: hearken
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    # A failed statement, and an error's detail, can quote a patient.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, localhost, -U, hearken]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # A lost message does no harm, so none is written to the disk.
    command: [redis-server, --save, ""]

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ["443:443"]
    environment:
      HEARKEN_UPSTREAM: web:8000
    volumes:
      - ./nginx.conf.template:/etc/nginx/templates/default.conf.template:ro
      - ${HEARKEN_TLS_DIR:?a folder with fullchain.pem and privkey.pem}:/etc/hearken/tls:ro
    depends_on:
      web: { condition: service_started, restart: true }

volumes:
  database:
  files:
  models:
