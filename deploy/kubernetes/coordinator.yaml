apiVersion: v1
kind: Service
metadata:
  name: crosscram
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: crosscram, app.kubernetes.io/component: coordinator}
  ports:
    - {name: api, port: 7410}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: crosscram-coordinator
spec:
  serviceName: crosscram
  # A store has one coordinator.
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: crosscram, app.kubernetes.io/component: coordinator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: crosscram, app.kubernetes.io/component: coordinator}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: crosscram
          args:
            - coordinator
            - --listen=0.0.0.0:7410
            - --store=/data/store
            - --client-token-file=/tokens/client
            - --worker-token-file=/tokens/worker
            - --log-format=json
          env:
            # For `kubectl exec crosscram-coordinator-0 -- crosscram submit 2x31`.
            - {name: CROSSCRAM_TOKEN_FILE, value: /tokens/client}
          ports:
            - {name: api, containerPort: 7410}
          # A large proof graph takes a while to load.
          startupProbe:
            httpGet: {path: /healthz, port: api}
            periodSeconds: 2
            failureThreshold: 450
          readinessProbe:
            httpGet: {path: /healthz, port: api}
            timeoutSeconds: 10
          livenessProbe:
            httpGet: {path: /healthz, port: api}
            periodSeconds: 30
            timeoutSeconds: 20
            failureThreshold: 10
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tokens, mountPath: /tokens, readOnly: true}
      volumes:
        - name: tokens
          secret: {secretName: crosscram-tokens}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
