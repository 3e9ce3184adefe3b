apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders
spec:
  storageClassName: fast
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: ${DATABASE_SIZE}
