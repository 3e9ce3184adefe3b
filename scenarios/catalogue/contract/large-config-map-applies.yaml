description: A ConfigMap of 270 kB, well under the limit for objects, can be applied.
source: https://github.com/kubernetes/kubectl/issues/712
why: Client-side apply copies the manifest into an annotation, and annotations may hold 256 KiB in all.
remedy: Apply server-side.
tags: [contract]
steps:
  - apply:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        part-1: &filler |
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
          This line is filler: forty of it, repeated under seventy keys, make a ConfigMap of about 270 kB.
        part-2: *filler
        part-3: *filler
        part-4: *filler
        part-5: *filler
        part-6: *filler
        part-7: *filler
        part-8: *filler
        part-9: *filler
        part-10: *filler
        part-11: *filler
        part-12: *filler
        part-13: *filler
        part-14: *filler
        part-15: *filler
        part-16: *filler
        part-17: *filler
        part-18: *filler
        part-19: *filler
        part-20: *filler
        part-21: *filler
        part-22: *filler
        part-23: *filler
        part-24: *filler
        part-25: *filler
        part-26: *filler
        part-27: *filler
        part-28: *filler
        part-29: *filler
        part-30: *filler
        part-31: *filler
        part-32: *filler
        part-33: *filler
        part-34: *filler
        part-35: *filler
        part-36: *filler
        part-37: *filler
        part-38: *filler
        part-39: *filler
        part-40: *filler
        part-41: *filler
        part-42: *filler
        part-43: *filler
        part-44: *filler
        part-45: *filler
        part-46: *filler
        part-47: *filler
        part-48: *filler
        part-49: *filler
        part-50: *filler
        part-51: *filler
        part-52: *filler
        part-53: *filler
        part-54: *filler
        part-55: *filler
        part-56: *filler
        part-57: *filler
        part-58: *filler
        part-59: *filler
        part-60: *filler
        part-61: *filler
        part-62: *filler
        part-63: *filler
        part-64: *filler
        part-65: *filler
        part-66: *filler
        part-67: *filler
        part-68: *filler
        part-69: *filler
        part-70: *filler
    expect: created
  - assert:
      object: configmap/settings
      count:
        data: 70
