description: </small><script>window.isInjected = true</script>
source: "javascript:window.isInjected = true"
why: <img src=x onerror="window.isInjected = true">
remedy: </table><!--
tags: ['"><img src=x>']
steps:
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {left: </pre><img src=x>}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {sent: </script><img src=x>}}
  - assert: {object: configmap/settings, absent: [data.left]}
