packages:
  - packages/*
  - conformance-tests
  - test-servers
  - chaos
  - examples/*

onlyBuiltDependencies:
  - better-sqlite3

ignoredBuiltDependencies:
  - esbuild
  - "@prisma/engines"
  - prisma
