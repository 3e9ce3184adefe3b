apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  serviceName: db
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
        - name: db
          image: example.com/db:{{ .Chart.Version }}
  volumeClaimTemplates:
    - metadata:
        name: data
        labels:
          helm.sh/chart: db-{{ .Chart.Version }}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
