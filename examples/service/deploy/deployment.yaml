apiVersion: apps/v1
kind: Deployment
metadata:
  name: greeter
spec:
  selector:
    matchLabels: {app: greeter}
  template:
    metadata:
      labels: {app: greeter}
    spec:
      containers:
        - name: greeter
          image: greeter
          env:
            - name: GREETER_TOKEN
              valueFrom:
                secretKeyRef: {name: greeter, key: token}
            - name: GREETER_HTTP_ADDRESS
              value: 0.0.0.0
            - name: GREETER_HTTP_PORT
              value: "9000"
            - name: GREETER_LOG_FORMAT
              value: json
