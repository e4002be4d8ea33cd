# Generated from services/contracts/src/browser-session.ts by npm run generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: browsersessions.watchandlearn.dev
spec:
  group: watchandlearn.dev
  scope: Namespaced
  names:
    kind: BrowserSession
    plural: browsersessions
    singular: browsersession
    shortNames:
      - bs
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Owner
          type: string
          jsonPath: .spec.owner
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Reason
          type: string
          jsonPath: .status.reason
        - name: Pod
          type: string
          jsonPath: .status.pod.name
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: URL
          type: string
          jsonPath: .status.url
        - name: Message
          type: string
          jsonPath: .status.message
          priority: 1
      schema:
        openAPIV3Schema:
          description: One person's browser, in a pod of its own.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
            spec:
              type: object
              properties:
                owner:
                  type: string
                  maxLength: 254
                  description: The owner's email address. It need not have an account yet, and cannot be changed.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^[^@\s<>,;]+@[^@\s<>,;]+$')
                      message: must be an email address, such as ada@example.com
                    - rule: self == oldSelf
                      message: 'cannot be changed: make a new session for another owner'
                profile:
                  description: The name of the owner's saved sign-ins to start with.
                  type: string
                  maxLength: 100
                idleSeconds:
                  description: Ends the session after this long with no viewer and no run; 0 is never. By default the operator's limit.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                lifetimeSeconds:
                  description: Ends the session at this age; 0 is never. By default the operator's limit.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
              required:
                - owner
              x-kubernetes-validations:
                - rule: "(has(self.profile) ? self.profile : '') == (has(oldSelf.profile) ? oldSelf.profile : '')"
                  fieldPath: .profile
                  message: 'cannot be changed: make a new session for another profile'
            status:
              type: object
              properties:
                phase:
                  type: string
                  description: Starting, Ready, Ended or Failed. It never goes back.
                reason:
                  description: Why it is not ready, as one word.
                  type: string
                message:
                  description: The reason, for people.
                  type: string
                pod:
                  description: The session's one pod. It is never replaced.
                  type: object
                  properties:
                    name:
                      type: string
                    uid:
                      type: string
                      description: The audience of the tokens that the pod accepts.
                    endpoint:
                      description: Where the agent service reaches it, once it is ready.
                      type: string
                  required:
                    - name
                    - uid
                url:
                  description: The session's page in the UI.
                  type: string
                idleSeconds:
                  description: The idle limit that applies; 0 is never.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                endedAt:
                  type: string
                  format: date-time
                observedGeneration:
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - 'True'
                          - 'False'
                          - Unknown
                      reason:
                        type: string
                      message:
                        type: string
                      lastTransitionTime:
                        type: string
                        format: date-time
                      observedGeneration:
                        type: integer
                        minimum: -9007199254740991
                        maximum: 9007199254740991
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
              required:
                - phase
