apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: shop, team: {{ .Values.team | quote }}}
  template:
    metadata:
      labels: {app: shop, team: {{ .Values.team | quote }}}
    spec:
      containers:
        - name: shop
          image: example.com/shop:{{ .Values.tag }}
          volumeMounts:
            - {name: uploads, mountPath: /uploads}
      volumes:
        - name: uploads
          persistentVolumeClaim: {claimName: uploads}
