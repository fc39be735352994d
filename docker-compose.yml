# Settings go in a file named .env beside this one; docs/operating.md lists them. To start:
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
#   docker compose up --detach --build
#   docker compose logs web        # the link that creates the administrator

x-referee: &referee
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://referee@postgres:5432/referee
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    REFEREE_DATA_DIR: /data
    REFEREE_URL: ${REFEREE_URL:-http://127.0.0.1:8000}
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 30s

services:
  migrate:
    <<: *referee
    command: [referee-server, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *referee
    command: [referee-server, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000 # for the HTTPS proxy on this machine
    healthcheck:
      <<: *health
      test: [CMD, referee-server, health, web, --port, "8000"]

  worker:
    <<: *referee
    command: [referee-server, worker, --queues, scoring, background]
    healthcheck: &worker-health
      <<: *health
      test: [CMD, referee-server, health, worker]

  code-worker:
    <<: *referee
    command: [referee-server, worker, --queues, code]
    healthcheck: *worker-health
    # Docker's defaults forbid the namespaces that bubblewrap makes its own, tighter sandbox from.
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined

  sweeper:
    <<: *referee
    command: [referee-server, sweeper]
    healthcheck:
      <<: *health
      test: [CMD, referee-server, health, sweeper]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: referee
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, referee]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --port, "6379", --appendonly, "yes"]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  data:
  postgres:
  redis:
