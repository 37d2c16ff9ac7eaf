# NOT RUN: no cluster was at hand. See docs/installing.md.
#
#   kubectl create secret generic tailrace-admin --from-file=password
#   kubectl apply -f kubernetes.yaml
#   tailrace agent join-code | kubectl create secret generic tailrace-join --from-file=code=/dev/stdin
#
# Neither set may have more than one replica: each data folder belongs to one process.
apiVersion: v1
kind: Service
metadata: {name: tailrace}
spec:
  selector: {app: tailrace-appliance}
  ports: [{port: 8443}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: tailrace-appliance}
spec:
  serviceName: tailrace
  selector: {matchLabels: {app: tailrace-appliance}}
  template:
    metadata: {labels: {app: tailrace-appliance}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
      initContainers:
        - name: init
          image: tailrace-appliance
          imagePullPolicy: IfNotPresent
          command: [sh, -c]
          args:
            - test -e /var/lib/tailrace/data/format ||
              tailrace-appliance init --data-dir /var/lib/tailrace/data --admin admin@example.com --name tailrace
          env: [{name: TAILRACE_ADMIN_PASSWORD, valueFrom: {secretKeyRef: {name: tailrace-admin, key: password}}}]
          volumeMounts: [{name: data, mountPath: /var/lib/tailrace}]
      containers:
        - name: appliance
          image: tailrace-appliance
          imagePullPolicy: IfNotPresent
          readinessProbe: {httpGet: {path: /healthz, port: 8443, scheme: HTTPS}}
          resources: {limits: {memory: 2Gi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /var/lib/tailrace}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: tailrace-agent}
spec:
  serviceName: tailrace-agent
  selector: {matchLabels: {app: tailrace-agent}}
  template:
    metadata: {labels: {app: tailrace-agent}}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext: {runAsNonRoot: true, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: agent
          image: tailrace-agent
          imagePullPolicy: IfNotPresent
          args: [run, --data-dir, /var/lib/tailrace/data, --appliance, "https://tailrace:8443", --name, cluster]
          env:
            - {name: TAILRACE_JOIN_CODE, valueFrom: {secretKeyRef: {name: tailrace-join, key: code}}}
            - {name: TAILRACE_JAVA_OPTS, value: -Xmx1g}
          resources: {limits: {memory: 2Gi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /var/lib/tailrace}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
