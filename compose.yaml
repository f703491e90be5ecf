# A desk on PostgreSQL and Redis. docs/deployment.md says how to start it.
x-chainapp: &chainapp
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    CHAINAPP_DATABASE_URL: postgresql://chainapp:${POSTGRES_PASSWORD:?Put it in .env}@postgres/chainapp
    CHAINAPP_BROKER_URL: redis://redis/0
    CHAINAPP_SECRET_KEY: ${CHAINAPP_SECRET_KEY:?Put it in .env}
    CHAINAPP_LOG_JSON: "true"
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *chainapp
    command: web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      start_period: 60s
  documents:
    <<: *chainapp
    command: worker --queues documents --processes 2
  slow:
    <<: *chainapp
    command: worker --queues slow --processes 2
  learning:
    <<: *chainapp
    command: worker --queues learning
  training:
    <<: *chainapp
    command: worker --queues training
  scheduler:
    <<: *chainapp
    command: scheduler

  postgres:
    image: postgres:17
    shm_size: 256mb
    restart: unless-stopped
    environment:
      POSTGRES_USER: chainapp
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username chainapp
      interval: 5s
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --appendonly yes --maxmemory-policy noeviction
    volumes: ["redis:/data"]
    healthcheck:
      test: redis-cli ping
      interval: 5s

volumes:
  postgres:
  redis:
