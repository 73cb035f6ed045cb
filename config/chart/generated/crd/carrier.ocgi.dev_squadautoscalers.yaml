---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: squadautoscalers.carrier.ocgi.dev
spec:
  group: carrier.ocgi.dev
  names:
    categories:
    - squadron
    kind: SquadAutoscaler
    listKind: SquadAutoscalerList
    plural: squadautoscalers
    shortNames:
    - sqa
    singular: squadautoscaler
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.squadName
      name: Squad
      type: string
    - jsonPath: .spec.minReplicas
      name: Min
      type: integer
    - jsonPath: .spec.maxReplicas
      name: Max
      type: integer
    - jsonPath: .status.desiredReplicas
      name: Desired
      type: integer
    - jsonPath: .status.policy
      name: Policy
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: SquadAutoscaler sets a Squad's replicas to the highest that any
          of its policies asks for.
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
          spec:
            description: Spec is how the Squad is to be sized.
            properties:
              maxReplicas:
                description: MaxReplicas is the largest size. Lowering it takes effect
                  at once.
                format: int32
                maximum: 100000
                minimum: 0
                type: integer
              minReplicas:
                default: 0
                description: MinReplicas is the smallest size.
                format: int32
                maximum: 100000
                minimum: 0
                type: integer
              policies:
                description: |-
                  Policies each ask for a size, and the highest wins. With none, the Squad gets a server for each
                  match and for each caller who waits.
                items:
                  description: ScalingPolicy asks for a size.
                  properties:
                    buffer:
                      description: Buffer keeps servers available beside those that
                        are allocated or reserved.
                      properties:
                        size:
                          anyOf:
                          - type: integer
                          - type: string
                          description: Size is the number of servers to keep available,
                            or their percentage of the whole, which rounds up.
                          maxLength: 16
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be a number from 0 to 100000, or a percentage
                              from 0% to 99%
                            rule: 'type(self) == int ? self >= 0 && self <= 100000
                              : self.matches(''^[0-9]{1,2}%$'')'
                      required:
                      - size
                      type: object
                    counter:
                      description: Counter keeps spare capacity in a counter.
                      properties:
                        key:
                          description: Key names a counter or a list of the Squad's
                            template.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxCapacity:
                          description: MaxCapacity is the most capacity to keep in
                            service, counted likewise. One server is always allowed.
                          format: int64
                          maximum: 1000000000000
                          minimum: 1
                          type: integer
                        minCapacity:
                          description: MinCapacity is the least capacity to keep in
                            service, counting each server as its template says.
                          format: int64
                          maximum: 1000000000000
                          minimum: 0
                          type: integer
                        size:
                          anyOf:
                          - type: integer
                          - type: string
                          description: Size is the capacity to keep spare, or its
                            percentage of what is in use and spare, which rounds up.
                          maxLength: 16
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be a number from 0 to 1000000000, or a percentage
                              from 0% to 99%
                            rule: 'type(self) == int ? self >= 0 && self <= 1000000000
                              : self.matches(''^[0-9]{1,2}%$'')'
                      required:
                      - key
                      - size
                      type: object
                      x-kubernetes-validations:
                      - message: minCapacity may not be above maxCapacity
                        rule: '!has(self.minCapacity) || !has(self.maxCapacity) ||
                          self.minCapacity <= self.maxCapacity'
                    exclusive:
                      description: Exclusive sets the policies after this one aside,
                        while this one applies and works.
                      type: boolean
                    list:
                      description: List keeps spare capacity in a list.
                      properties:
                        key:
                          description: Key names a counter or a list of the Squad's
                            template.
                          maxLength: 253
                          minLength: 1
                          type: string
                        maxCapacity:
                          description: MaxCapacity is the most capacity to keep in
                            service, counted likewise. One server is always allowed.
                          format: int64
                          maximum: 1000000000000
                          minimum: 1
                          type: integer
                        minCapacity:
                          description: MinCapacity is the least capacity to keep in
                            service, counting each server as its template says.
                          format: int64
                          maximum: 1000000000000
                          minimum: 0
                          type: integer
                        size:
                          anyOf:
                          - type: integer
                          - type: string
                          description: Size is the capacity to keep spare, or its
                            percentage of what is in use and spare, which rounds up.
                          maxLength: 16
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                          - message: must be a number from 0 to 1000000000, or a percentage
                              from 0% to 99%
                            rule: 'type(self) == int ? self >= 0 && self <= 1000000000
                              : self.matches(''^[0-9]{1,2}%$'')'
                      required:
                      - key
                      - size
                      type: object
                      x-kubernetes-validations:
                      - message: minCapacity may not be above maxCapacity
                        rule: '!has(self.minCapacity) || !has(self.maxCapacity) ||
                          self.minCapacity <= self.maxCapacity'
                    maxReplicas:
                      description: MaxReplicas is the most that this policy asks for.
                      format: int32
                      maximum: 100000
                      minimum: 0
                      type: integer
                    minReplicas:
                      description: MinReplicas is the least that this policy asks
                        for while it applies.
                      format: int32
                      maximum: 100000
                      minimum: 0
                      type: integer
                    name:
                      description: Name stands for the policy in the status.
                      maxLength: 63
                      pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                      type: string
                    replicas:
                      description: Replicas asks for a fixed size, as a rule within
                        a schedule.
                      format: int32
                      maximum: 100000
                      minimum: 0
                      type: integer
                    schedule:
                      description: Schedule is when the policy applies. Without it,
                        it always does.
                      properties:
                        cron:
                          description: 'Cron is when each window opens: minute, hour,
                            day of the month, month and day of the week.'
                          maxLength: 256
                          type: string
                          x-kubernetes-validations:
                          - message: must have five fields, as in '0 18 * * FRI';
                              a time zone goes in timeZone
                            rule: self.matches('^[-0-9A-Za-z*?/,]+( +[-0-9A-Za-z*?/,]+){4}$')
                        durationSeconds:
                          description: DurationSeconds is how long each window stays
                            open.
                          format: int32
                          maximum: 31622400
                          minimum: 1
                          type: integer
                        end:
                          description: End is the time from which the policy no longer
                            applies.
                          format: date-time
                          pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                          type: string
                        start:
                          description: Start is the time before which the policy does
                            not apply.
                          format: date-time
                          pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                          type: string
                        timeZone:
                          default: UTC
                          description: TimeZone is the zone in which Cron is read,
                            such as Europe/Berlin.
                          maxLength: 64
                          type: string
                          x-kubernetes-validations:
                          - message: must be the name of a time zone, such as Europe/Berlin
                            rule: self.matches('^[A-Z][-+_A-Za-z0-9]*(/[-+_A-Za-z0-9]+)*$')
                              && self != 'Local'
                      type: object
                      x-kubernetes-validations:
                      - message: cron and durationSeconds go together
                        rule: has(self.cron) == has(self.durationSeconds)
                      - message: give cron, start or end
                        rule: has(self.cron) || has(self.start) || has(self.end)
                      - message: end must be after start
                        rule: '!has(self.start) || !has(self.end) || self.start <
                          self.end'
                    webhook:
                      description: Webhook asks a service of yours, in the protocol
                        of Agones' FleetAutoscaler.
                      properties:
                        caBundle:
                          description: |-
                            caBundle is a PEM encoded CA bundle which will be used to validate the webhook's server certificate.
                            If unspecified, system trust roots on the apiserver are used.
                          format: byte
                          type: string
                        periodSeconds:
                          default: 30
                          description: PeriodSeconds is the time between calls.
                          format: int32
                          maximum: 3600
                          minimum: 1
                          type: integer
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
                        timeoutSeconds:
                          default: 15
                          description: TimeoutSeconds limits each call.
                          format: int32
                          maximum: 60
                          minimum: 1
                          type: integer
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
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: give exactly one of buffer, counter, list, replicas and
                      webhook
                    rule: '[has(self.buffer), has(self.counter), has(self.list), has(self.replicas),
                      has(self.webhook)].exists_one(given, given)'
                  - message: minReplicas may not be above maxReplicas
                    rule: '!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas
                      <= self.maxReplicas'
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              scaleInDelaySeconds:
                default: 60
                description: ScaleInDelaySeconds is how long a size is kept after
                  it was last needed. Growth is never delayed.
                format: int32
                maximum: 86400
                minimum: 0
                type: integer
              squadName:
                description: SquadName names a Squad in the same namespace. It cannot
                  be changed.
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
                x-kubernetes-validations:
                - message: squadName cannot be changed
                  rule: self == oldSelf
            required:
            - maxReplicas
            - squadName
            type: object
            x-kubernetes-validations:
            - message: minReplicas may not be above maxReplicas
              rule: self.minReplicas <= self.maxReplicas
          status:
            default: {}
            description: Status is the last decision, and its causes.
            properties:
              conditions:
                description: Conditions say whether every policy works, and what set
                  the size.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              desiredReplicas:
                description: |-
                  DesiredReplicas is the decision. The Squad does not shrink below it, whatever its own spec says.
                  It is absent while the autoscaler has no Squad to size.
                format: int32
                maximum: 100000
                minimum: 0
                type: integer
              lastScaleTime:
                description: LastScaleTime is when the decision last changed.
                format: date-time
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              neededReplicas:
                description: NeededReplicas is the size that starts the scale-in delay
                  when it is no longer needed.
                format: int32
                maximum: 100000
                minimum: 0
                type: integer
              observedGeneration:
                default: -1
                description: ObservedGeneration is the generation that this status
                  answers.
                format: int64
                type: integer
              peaks:
                description: Peaks are the larger sizes that were needed within the
                  scale-in delay, oldest and largest first.
                items:
                  description: Peak is a size that is no longer needed.
                  properties:
                    lastNeeded:
                      description: LastNeeded is when the scale-in delay began for
                        it, rounded up.
                      format: date-time
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    replicas:
                      description: Replicas is the size.
                      format: int32
                      maximum: 100000
                      minimum: 0
                      type: integer
                  required:
                  - lastNeeded
                  - replicas
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              policies:
                description: Policies say what each policy asks for, and why.
                items:
                  description: PolicyStatus is what one policy asks for.
                  properties:
                    message:
                      description: Message is the cause in a sentence.
                      type: string
                    name:
                      description: Name is the policy's name.
                      type: string
                    reason:
                      description: Reason is the policy's state in one word.
                      type: string
                    replicas:
                      description: Replicas is the size that it asks for. It is absent
                        while it asks for nothing.
                      format: int32
                      maximum: 100000
                      minimum: 0
                      type: integer
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              policy:
                description: Policy names the policy that asks for the most, if any
                  asks for as many as are in use.
                type: string
              waiting:
                additionalProperties:
                  description: WaitingCallers is one allocator replica's count of
                    the callers who wait for a Squad.
                  properties:
                    callers:
                      description: Callers is how many wait.
                      format: int32
                      maximum: 2147483647
                      minimum: 0
                      type: integer
                    expires:
                      description: Expires is when the count lapses, unless the replica
                        renews it.
                      format: date-time
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                  required:
                  - callers
                  - expires
                  type: object
                description: Waiting is what each replica of the allocator says of
                  the callers who wait for a server.
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
