packages:
  - packages/*
  - conformance-tests
  - test-servers
  - examples/*

onlyBuiltDependencies:
  - better-sqlite3
