apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{name: dns-tcp, port: 53}, {name: dns-udp, port: 53, protocol: UDP}]}
