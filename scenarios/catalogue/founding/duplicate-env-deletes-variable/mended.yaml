apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sleeper
  labels: {app: sleeper, env: mended}
spec:
  replicas: 1
  revisionHistoryLimit: 10
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
  selector:
    matchLabels: {app: sleeper}
  serviceName: ""
  template:
    metadata:
      labels: {app: sleeper}
    spec:
      terminationGracePeriodSeconds: 0
      containers:
        - name: main
          image: busybox
          imagePullPolicy: IfNotPresent
          command: [sleep, "36000"]
          env:
            - {name: key-1, value: "1"}
