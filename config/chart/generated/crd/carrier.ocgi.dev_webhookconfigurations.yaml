---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: webhookconfigurations.carrier.ocgi.dev
spec:
  group: carrier.ocgi.dev
  names:
    categories:
    - squadron
    kind: WebhookConfiguration
    listKind: WebhookConfigurationList
    plural: webhookconfigurations
    shortNames:
    - wc
    singular: webhookconfiguration
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          WebhookConfiguration lists the hooks that probe the gates of the servers that name it in the
          annotation carrier.ocgi.dev/webhook-config-name.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          webhooks:
            description: Webhooks are the hooks. An edit takes effect at once.
            items:
              description: Configurations is one hook.
              properties:
                clientConfig:
                  description: ClientConfig is where the hook is. A loopback URL means
                    the server's own Pod.
                  properties:
                    caBundle:
                      description: |-
                        caBundle is a PEM encoded CA bundle which will be used to validate the webhook's server certificate.
                        If unspecified, system trust roots on the apiserver are used.
                      format: byte
                      type: string
                    service:
                      description: |-
                        service is a reference to the service for this webhook. Either
                        `service` or `url` must be specified.

                        If the webhook is running within the cluster, then you should use `service`.
                      properties:
                        name:
                          description: |-
                            name is the name of the service.
                            Required
                          type: string
                        namespace:
                          description: |-
                            namespace is the namespace of the service.
                            Required
                          type: string
                        path:
                          description: |-
                            path is an optional URL path which will be sent in any request to
                            this service.
                          type: string
                        port:
                          description: |-
                            port is the port on the service that hosts the webhook.
                            Default to 443 for backward compatibility.
                            `port` should be a valid port number (1-65535, inclusive).
                          format: int32
                          maximum: 2147483647
                          minimum: -2147483648
                          type: integer
                      required:
                      - name
                      - namespace
                      type: object
                    url:
                      description: |-
                        url gives the location of the webhook, in standard URL form
                        (`scheme://host:port/path`). Exactly one of `url` or `service`
                        must be specified.

                        The `host` should not refer to a service running in the cluster; use
                        the `service` field instead. The host might be resolved via external
                        DNS in some apiservers (e.g., `kube-apiserver` cannot resolve
                        in-cluster DNS as that would be a layering violation). `host` may
                        also be an IP address.

                        Please note that using `localhost` or `127.0.0.1` as a `host` is
                        risky unless you take great care to run this webhook on all hosts
                        which run an apiserver which might need to make calls to this
                        webhook. Such installs are likely to be non-portable, i.e., not easy
                        to turn up in a new cluster.

                        The scheme must be "https"; the URL must begin with "https://".

                        A path is optional, and if present may be any string permissible in
                        a URL. You may use the path to pass an arbitrary string to the
                        webhook, for example, a cluster identifier.

                        Attempting to use a user or basic auth e.g. "user:password@" is not
                        allowed. Fragments ("#...") and query parameters ("?...") are not
                        allowed, either.
                      maxLength: 2048
                      type: string
                  type: object
                  x-kubernetes-validations:
                  - message: give exactly one of url and service
                    rule: has(self.url) != has(self.service)
                  - message: url must start with http:// or https:// and a host
                    rule: '!has(self.url) || self.url.matches(''^(?i)https?://[^/?#\\s]+'')'
                  - message: service.port must be from 1 to 65535
                    rule: '!has(self.service) || !has(self.service.port) || (self.service.port
                      >= 1 && self.service.port <= 65535)'
                name:
                  description: Name is the condition that the hook's answer sets.
                  maxLength: 128
                  minLength: 1
                  type: string
                  x-kubernetes-validations:
                  - message: this name is one of Squadron's own conditions
                    rule: '!(self in [''Ready'', ''PodReady'', ''ProbeFailure'', ''PodOutdated'',
                      ''Shutdown'', ''Unhealthy'', ''SidecarForbidden'', ''NodeLeaving'',
                      ''Evictable'', ''ServiceReady''])'
                periodSeconds:
                  default: 5
                  description: PeriodSeconds is the time between calls. 0 means the
                    default.
                  format: int32
                  maximum: 2147483647
                  minimum: 0
                  type: integer
                requestPolicy:
                  default: Always
                  description: RequestPolicy is Once, to stop after the first yes,
                    or Always.
                  enum:
                  - Once
                  - Always
                  type: string
                timeoutSeconds:
                  default: 15
                  description: TimeoutSeconds limits each call. 0 means the default.
                  format: int32
                  maximum: 2147483647
                  minimum: 0
                  type: integer
                type:
                  description: |-
                    Type is when the hook is called. A ReadinessWebhook is called while the game runs. A
                    ConstraintWebhook is told that the server is out of service. A DeletableWebhook is called after that.
                  enum:
                  - ReadinessWebhook
                  - DeletableWebhook
                  - ConstraintWebhook
                  type: string
              required:
              - clientConfig
              - name
              - type
              type: object
            maxItems: 32
            minItems: 1
            type: array
            x-kubernetes-validations:
            - message: two hooks may not set the condition of one name
              rule: self.all(a, a.type == 'ConstraintWebhook' || self.exists_one(b,
                b.type != 'ConstraintWebhook' && b.name == a.name))
        required:
        - webhooks
        type: object
    served: true
    storage: true
