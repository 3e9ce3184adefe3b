name: ansible
description: The module kubernetes.core.k8s with `apply`, which is its own three-way merge
version: [python3, -c, "from importlib.metadata import version; print('ansible', version('ansible'))"]
apply:
  - ansible
  - localhost
  - --module-name=kubernetes.core.k8s
  - --args=src="{file}" namespace={namespace} apply=true
env:
  K8S_AUTH_KUBECONFIG: "{kubeconfig}"
  ANSIBLE_LOCALHOST_WARNING: "false"
  ANSIBLE_INVENTORY_UNPARSED_WARNING: "false"
  PYTHONWARNINGS: ignore
  ANSIBLE_INVENTORY_ENABLED: host_list
  ANSIBLE_MODULE_COMPRESSION: ZIP_STORED
  ANSIBLE_PIPELINING: "true"
  ANSIBLE_REMOTE_TMP: "{work}/remote"
  # It keeps what it has discovered of a server in the temporary folder.
  TMPDIR: "{work}"
  LC_ALL: C.UTF-8
outcomes:
  summary:
    changed: '^localhost \| CHANGED'
    unchanged: '^localhost \| SUCCESS'
timeout: 60s
