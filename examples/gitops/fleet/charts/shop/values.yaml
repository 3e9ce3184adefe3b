tag: latest
replicas: 1
team: none
