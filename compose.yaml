# Throwaway servers for `npm test`. CONTRIBUTING.md has their URLs.
services:
  postgres:
    image: postgres:17
    command: postgres -c max_connections=800
    environment:
      POSTGRES_USER: jobwright
      POSTGRES_PASSWORD: jobwright
    ports: ["127.0.0.1:15432:5432"]
    shm_size: 256m
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username jobwright
      interval: 2s
      retries: 60

  mariadb:
    image: mariadb:11.4
    command: --max-connections=800
    environment:
      MARIADB_ROOT_PASSWORD: jobwright
      MARIADB_DATABASE: jobwright
    ports: ["127.0.0.1:13306:3306"]
    healthcheck:
      test: healthcheck.sh --connect --innodb_initialized
      interval: 2s
      retries: 60

  mysql8:
    image: mysql:8.4
    command: --max-connections=800
    environment:
      MYSQL_ROOT_PASSWORD: jobwright
      MYSQL_DATABASE: jobwright
    ports: ["127.0.0.1:13308:3306"]
    healthcheck:
      test: mysqladmin ping --host=127.0.0.1 --password=jobwright
      interval: 2s
      retries: 60
