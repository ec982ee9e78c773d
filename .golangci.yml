version: "2"

run:
  tests: true
  build-tags: [conformance, deploy, planted]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/promisepatch/promisepatch]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gocritic
    - gosec
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    # Imports run downwards only. Paths are anchored at the root, so that
    # ordersim/internal is not taken for internal.
    depguard:
      rules:
        engine:
          files: ["${config-path}/engine/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch, desc: &pure "the engine is pure: no I/O, and nothing else of ours" }
            - { pkg: crypto/rand, desc: *pure }
            - { pkg: database, desc: *pure }
            - { pkg: io, desc: *pure }
            - { pkg: log, desc: *pure }
            - { pkg: net, desc: *pure }
            - { pkg: os, desc: *pure }
            - { pkg: syscall, desc: *pure }
            - { pkg: github.com/jackc, desc: *pure }
            - { pkg: go.temporal.io, desc: *pure }
            - { pkg: go.uber.org/zap, desc: *pure }
        gate:
          files: ["${config-path}/internal/kitchen/gate/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/internal/store, desc: &judging "the gate only judges, so a replay can have no effect" }
            - { pkg: github.com/jackc, desc: *judging }
            - { pkg: net, desc: *judging }
            - { pkg: os, desc: *judging }
        workflows:
          files: ["${config-path}/workflows/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/engine, desc: "the engine runs in activities, so that improving it cannot break replay" }
            - { pkg: github.com/promisepatch/promisepatch/gateway, desc: &downwards imports run downwards only }
            - { pkg: github.com/promisepatch/promisepatch/internal/store, desc: &effects effects belong in activities }
            - { pkg: github.com/jackc, desc: *effects }
            - { pkg: database/sql, desc: *effects }
            - { pkg: net/http, desc: *effects }
        activities:
          files: ["${config-path}/activities/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/gateway, desc: *downwards }
            - { pkg: github.com/promisepatch/promisepatch/workflows, desc: *downwards }
        gateway:
          files: ["${config-path}/gateway/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/activities, desc: &doorbell "the gateway stores a row, and the relay tells the workflow" }
            - { pkg: github.com/promisepatch/promisepatch/workflows, desc: *doorbell }
        mcpserver:
          files: ["${config-path}/mcpserver/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/internal/store, desc: &client mcpserver reaches cases only as an HTTP client of the gateway }
            - { pkg: github.com/jackc, desc: *client }
            - { pkg: go.temporal.io, desc: *client }
        model:
          files: ["${config-path}/internal/intake/llm/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/internal/store, desc: &proposal "a model only proposes, so it reaches no store" }
            - { pkg: github.com/promisepatch/promisepatch/internal/cases, desc: *proposal }
            - { pkg: github.com/promisepatch/promisepatch/internal/kitchen, desc: *proposal }
            - { pkg: github.com/jackc, desc: *proposal }
        receipt:
          files: ["${config-path}/internal/cases/receipt/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/internal, desc: &offline "a receipt is verified offline, with nothing but its file and a key" }
            - { pkg: github.com/jackc, desc: *offline }
            - { pkg: net, desc: *offline }
        ordersim:
          files: ["${config-path}/ordersim/**", "!$test"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/internal/store, desc: the order book has a database of its own }
        internal:
          files:
            - "${config-path}/internal/**"
            - "!${config-path}/internal/app/**"
            - "!${config-path}/internal/temporal/relay/**"
            - "!$test"
          deny:
            - { pkg: github.com/promisepatch/promisepatch/activities, desc: *downwards }
            - { pkg: github.com/promisepatch/promisepatch/gateway, desc: *downwards }
            - { pkg: github.com/promisepatch/promisepatch/mcpserver, desc: *downwards }
            - { pkg: github.com/promisepatch/promisepatch/ordersim, desc: *downwards }
            - { pkg: github.com/promisepatch/promisepatch/workflows, desc: *downwards }
        temporal-server:
          files: ["$all", "!${config-path}/internal/app/stack/temporal/**"]
          deny:
            - { pkg: go.temporal.io/server, desc: &heavy "it takes minutes to build, so only internal/app/stack/temporal imports it" }
            - { pkg: github.com/temporalio/ui-server, desc: *heavy }
        cmd:
          files: ["$all"]
          deny:
            - { pkg: github.com/promisepatch/promisepatch/cmd, desc: *downwards }
    errcheck:
      exclude-functions:
        - (*github.com/jackc/pgx/v5.Conn).Close
        - (github.com/jackc/pgx/v5.Tx).Rollback
    exhaustive:
      default-signifies-exhaustive: true
    gosec:
      excludes:
        - G104 # errcheck does this better
        - G304 # opening the files that a user names is the job
        - G703 # likewise
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [gosec, noctx, unparam]
