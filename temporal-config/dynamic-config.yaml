# Temporal's dynamic config, for the embedded server and for one of your own.

# Otherwise the server reports to its makers.
frontend.enableServerVersionCheck:
  - value: false

# A kitchen has few workers, and a task should not wait on a partition that none is polling.
matching.numTaskqueueReadPartitions:
  - value: 1
matching.numTaskqueueWritePartitions:
  - value: 1

# The default of 20 adds up to 50 ms to every step of a case.
history.transferProcessorMaxPollRPS:
  - value: 1000

# How long a new namespace or search attribute takes to reach every service.
system.namespaceCacheRefreshInterval:
  - value: 200ms
