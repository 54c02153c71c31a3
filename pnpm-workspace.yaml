packages:
  - packages/*
  - conformance-tests
  - examples/*

onlyBuiltDependencies:
  - better-sqlite3
