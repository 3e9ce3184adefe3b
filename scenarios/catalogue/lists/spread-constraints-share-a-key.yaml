description: A hard spread constraint gains a soft one on the same topology key, and both hold.
why: The strategic merge key is topologyKey alone, so the two constraints count as one.
remedy: Apply server-side, which also keys them by whenUnsatisfiable.
tags: [lists, topology-spread]
steps:
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1}
            topologySpreadConstraints:
              - topologyKey: zone
                whenUnsatisfiable: DoNotSchedule
                maxSkew: 3
                labelSelector: {matchLabels: {app: web}}
  - apply:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: web, image: example.com/web:1}
            topologySpreadConstraints:
              - topologyKey: zone
                whenUnsatisfiable: DoNotSchedule
                maxSkew: 3
                labelSelector: {matchLabels: {app: web}}
              - topologyKey: zone
                whenUnsatisfiable: ScheduleAnyway
                maxSkew: 1
                labelSelector: {matchLabels: {app: web}}
  - assert:
      object: deployment/web
      fields:
        spec.template.spec.topologySpreadConstraints[whenUnsatisfiable=DoNotSchedule].maxSkew: 3
        spec.template.spec.topologySpreadConstraints[whenUnsatisfiable=ScheduleAnyway].maxSkew: 1
