leaderWorkerTemplate:
  size: 2
  leaderTemplate: {spec: {containers: [{name: a, env: [{name: ROCSHMEM_HEAP_SIZE, value: "4294967296"}]}]}}  # want note unresolved ROCSHMEM_HEAP_SIZE "has it only if something that is not read sets it"
  workerTemplate: {spec: {containers: [{name: b, command: [bash, serve.sh]}]}}
