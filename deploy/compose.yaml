# pbp with PostgreSQL, behind Caddy. In this folder, write SITE_HOST, POSTGRES_PASSWORD and any
# PBP_ settings in .env, and run: docker compose up -d

name: pbp

services:
  pbp:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      PBP_BASE_URL: https://${SITE_HOST:?Set SITE_HOST in .env}
      PBP_DATABASE_URL: postgresql://pbp@database/pbp
      # Apart from the URL, where it would need percent-encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: pbp
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the server that first sets the database up answers only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pbp]
      interval: 5s
      retries: 12

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      SITE_HOST: ${SITE_HOST}
      UPSTREAM: pbp:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  data:
  database:
  certificates:
