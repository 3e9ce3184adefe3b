description: A CRD can drop its conversion webhook, though an injector has put a CA bundle in it.
source: https://github.com/kubernetes/kubernetes/issues/108081
why: The bundle is the injector's and stays, and the server refuses a webhook's settings beside the strategy None.
remedy: Remove spec.conversion with a patch before the upgrade.
tags: [co-owners, crds, webhooks]
steps:
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        conversion:
          strategy: Webhook
          webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1:19443/convert"}}
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - patch:
      object: customresourcedefinition/widgets.example.com
      manager: cainjector
      json:
        - op: add
          path: /spec/conversion/webhook/clientConfig/caBundle
          # The server wants a real certificate here. This one is self-signed, and its key was not kept.
          value: "\
            LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJPRENCNjZBREFnRUNBaFF0ajRNSnVJWDBtN2ppc0lZclhkS0dCQzhIdlRB\
            RkJnTXJaWEF3RVRFUE1BMEcKQTFVRUF3d0djMkZ0Y0d4bE1DQVhEVEkyTVRJeU9URXlNVE15TjFvWUR6SXhNall4TWpBMU1USXhN\
            ekkzV2pBUgpNUTh3RFFZRFZRUUREQVp6WVcxd2JHVXdLakFGQmdNclpYQURJUURVcXRQVmRqSWM0SENzNEM2cFgzUlJZRWIyCldC\
            S3NBSmUxSjJwRjZHMkZuYU5UTUZFd0hRWURWUjBPQkJZRUZLYUJTdXRYRjMyYkFkTEszaHBjYjhUZ3JCQzgKTUI4R0ExVWRJd1FZ\
            TUJhQUZLYUJTdXRYRjMyYkFkTEszaHBjYjhUZ3JCQzhNQThHQTFVZEV3RUIvd1FGTUFNQgpBZjh3QlFZREsyVndBMEVBQ212VmVn\
            Q0Z0ZG1lNEZ6NklGQnJzOTlzdXdTZ1dHU3BNdTJ5OEVYV3RGOUZXMXhhCmQvb2Q3bzhNUkpRcm4zOHRpTEI1WE1kMUV0dzV4b0Za\
            aW9NSENRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo="
  - apply:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - assert:
      object: customresourcedefinition/widgets.example.com
      fields:
        spec.conversion: {strategy: None}
