apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: uploads
spec:
  storageClassName: fast
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 5Gi}
