apiVersion: example.com/v1
kind: Backup
metadata:
  name: nightly
spec:
  claim: orders
  keepDays: 30
