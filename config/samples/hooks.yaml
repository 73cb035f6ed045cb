# How Squadron asks the example game about its gates. A loopback URL means the server's own Pod, and
# 8080 is the containerPort of its "hooks" port. The short periods keep the demo brisk.
apiVersion: carrier.ocgi.dev/v1alpha1
kind: WebhookConfiguration
metadata:
  name: example-game
webhooks:
  # Can players connect?
  - name: example-game/ready
    type: ReadinessWebhook
    clientConfig:
      url: http://localhost:8080/ready
    periodSeconds: 1
  # The server is out of service: take no new players.
  - name: example-game/drain
    type: ConstraintWebhook
    clientConfig:
      url: http://localhost:8080/drain
    periodSeconds: 1
  # Has the last player left?
  - name: example-game/empty
    type: DeletableWebhook
    clientConfig:
      url: http://localhost:8080/empty
    periodSeconds: 1
