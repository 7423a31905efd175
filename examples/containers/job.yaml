# Four ranks as a Kubernetes Indexed Job. Make the secret first:
#   kubectl create secret generic pi --from-literal=token="$(openssl rand -hex 16)"
apiVersion: v1
kind: Service
metadata:
  name: pi
spec:
  # A headless service gives each pod a name: pi-0.pi, pi-1.pi and so on.
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    job-name: pi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: pi
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A new pod cannot join a job that has started.
  backoffLimit: 0
  template:
    spec:
      subdomain: pi
      restartPolicy: Never
      containers:
        - name: rank
          image: jmpi-pi
          imagePullPolicy: IfNotPresent
          env:
            - name: JMPI_RENDEZVOUS
              value: pi-0.pi:29500
            - name: JMPI_SIZE
              value: "4"
            - name: JMPI_RANK
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - name: JMPI_TOKEN
              valueFrom:
                secretKeyRef:
                  name: pi
                  key: token
