# Generated from services/contracts/src/browser-session.ts by npm run generate.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: browsersessions.watchandlearn.dev
spec:
  group: watchandlearn.dev
  names:
    kind: BrowserSession
    plural: browsersessions
    shortNames:
      - bs
    singular: browsersession
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.owner
          name: Owner
          type: string
        - jsonPath: .status.phase
          name: Phase
          type: string
        - jsonPath: .status.reason
          name: Reason
          type: string
        - jsonPath: .status.pod.name
          name: Pod
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.url
          name: URL
          type: string
        - jsonPath: .status.message
          name: Message
          priority: 1
          type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: One person's browser, in a pod of its own.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              properties:
                name:
                  maxLength: 63
                  type: string
              type: object
            spec:
              properties:
                owner:
                  description: The owner's email address. It need not have an account yet, and cannot be changed.
                  maxLength: 254
                  type: string
                profile:
                  description: The name of the owner's saved sign-ins to start with.
                  maxLength: 100
                  type: string
                idleSeconds:
                  description: Ends the session after this long with no viewer and no run; 0 is never. By default the operator's limit.
                  maximum: 2147483647
                  minimum: 0
                  type: integer
                lifetimeSeconds:
                  description: Ends the session at this age; 0 is never. By default the operator's limit.
                  maximum: 2147483647
                  minimum: 0
                  type: integer
              required:
                - owner
              type: object
            status:
              properties:
                phase:
                  description: Starting, Ready, Ended or Failed. It never goes back.
                  type: string
                reason:
                  description: Why it is not ready, as one word.
                  type: string
                message:
                  description: The reason, for people.
                  type: string
                pod:
                  description: The session's one pod. It is never replaced.
                  properties:
                    name:
                      type: string
                    uid:
                      description: The audience of the tokens that the pod accepts.
                      type: string
                    endpoint:
                      description: Where the agent service reaches it, once it is ready.
                      type: string
                  required:
                    - name
                    - uid
                  type: object
                url:
                  description: The session's page in the UI.
                  type: string
                idleSeconds:
                  description: The idle limit that applies; 0 is never.
                  maximum: 2147483647
                  minimum: 0
                  type: integer
                endedAt:
                  format: date-time
                  type: string
                observedGeneration:
                  maximum: 9007199254740991
                  minimum: -9007199254740991
                  type: integer
                conditions:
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
                  type: array
              required:
                - phase
              type: object
          required:
            - spec
          type: object
      served: true
      storage: true
      subresources:
        status: {}
