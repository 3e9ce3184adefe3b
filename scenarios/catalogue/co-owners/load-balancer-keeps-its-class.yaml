description: A LoadBalancer Service can be changed after the cloud's controller has chosen its class.
source: https://github.com/elastic/cloud-on-k8s/pull/7706
why: The class cannot be changed once set, so the server refuses an update that leaves it out.
remedy: Patch the Service; do not replace it.
tags: [co-owners]
level: core
steps:
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: web}, ports: [{port: 80}]}
  # A class can be set only with the type, so here the controller sets both.
  - patch:
      object: service/web
      manager: load-balancer-controller
      merge: {spec: {type: LoadBalancer, loadBalancerClass: example.com/network}}
  - apply:
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: LoadBalancer, selector: {app: web, track: stable}, ports: [{port: 80}]}
  - assert:
      object: service/web
      fields:
        spec.selector.track: stable
        spec.loadBalancerClass: example.com/network
