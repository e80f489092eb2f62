# Adds ClickHouse to compose.yaml. Put CLICKHOUSE_PASSWORD, of letters and digits, in .env too, then run:
# docker compose -f compose.yaml -f compose.clickhouse.yaml up --build
services:
  tokenscope:
    environment:
      TOKENSCOPE_CLICKHOUSE_URL: http://tokenscope:${CLICKHOUSE_PASSWORD:?set CLICKHOUSE_PASSWORD in .env}@clickhouse:8123/tokenscope
      TOKENSCOPE_CLICKHOUSE_BACKLOG: ${TOKENSCOPE_CLICKHOUSE_BACKLOG:-}
    depends_on:
      clickhouse:
        condition: service_healthy

  clickhouse:
    image: clickhouse/clickhouse-server:26.7
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      CLICKHOUSE_USER: tokenscope
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set CLICKHOUSE_PASSWORD in .env}
    ulimits:
      nofile: 262144
    volumes:
      - clickhouse:/var/lib/clickhouse
    healthcheck:
      # By its name, since the server that sets up a new volume listens only on loopback.
      test: ["CMD", "wget", "--quiet", "--output-document=-", "http://clickhouse:8123/ping"]
      interval: 5s
      retries: 24

volumes:
  clickhouse:
