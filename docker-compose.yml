# Gatehouse in production mode on one machine. docs/operations.md says how to make the three secrets.
name: gatehouse

x-environment: &environment
  GATEHOUSE_DATABASE_URL: postgres://gatehouse:${POSTGRES_PASSWORD:-gatehouse}@postgres/gatehouse
  GATEHOUSE_REDIS_URL: redis://redis
  GATEHOUSE_SECRET_KEY: ${GATEHOUSE_SECRET_KEY:-}
  GATEHOUSE_PREVIOUS_SECRET_KEY: ${GATEHOUSE_PREVIOUS_SECRET_KEY:-}
  GATEHOUSE_PUBLIC_URL: ${GATEHOUSE_PUBLIC_URL:-}
  OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}

x-gatehouse: &gatehouse
  build:
    context: .
    dockerfile: infra/Dockerfile
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  # For commands run in the container, such as verify --replay.
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  api:
    <<: *gatehouse
    command: [serve, --no-worker]
    environment:
      <<: *environment
      GATEHOUSE_OPERATOR_KEY: ${GATEHOUSE_OPERATOR_KEY:-}
    ports: ['127.0.0.1:8640:8640']

  worker:
    <<: *gatehouse
    command: [worker]
    environment:
      <<: *environment
      GATEHOUSE_WORKER_METRICS_PORT: '8640'

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: gatehouse
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-gatehouse}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gatehouse]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    # It holds no truth, so it saves nothing.
    command: [redis-server, --save, '', --maxmemory-policy, noeviction]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30

volumes:
  postgres:
