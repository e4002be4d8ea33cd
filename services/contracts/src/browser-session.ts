import { z } from 'zod';
import { openEnum, Timestamp } from './common.ts';

export const browserSessionApi = {
  group: 'watchandlearn.dev',
  version: 'v1alpha1',
  plural: 'browsersessions',
} as const;
export const browserSessionKind = 'BrowserSession';

/**
 * The agent service keeps this annotation a little ahead of the clock while a session is watched or runs something,
 * so it need not write at every use. Idle time counts from it.
 */
export const inUseUntilAnnotation = `${browserSessionApi.group}/in-use-until`;

const Seconds = z.number().int().min(0).max(2_147_483_647);

export const BrowserSessionSpec = z.object({
  owner: z
    .string()
    .max(254)
    .describe("The owner's email address. It need not have an account yet, and cannot be changed."),
  profile: z.string().max(100).optional().describe("The name of the owner's saved sign-ins to start with."),
  idleSeconds: Seconds.optional().describe(
    "Ends the session after this long with no viewer and no run; 0 is never. By default the operator's limit.",
  ),
  lifetimeSeconds: Seconds.optional().describe(
    "Ends the session at this age; 0 is never. By default the operator's limit.",
  ),
});
export type BrowserSessionSpec = z.infer<typeof BrowserSessionSpec>;

export const BrowserSessionPhase = openEnum(['Starting', 'Ready', 'Ended', 'Failed']);
export type BrowserSessionPhase = z.infer<typeof BrowserSessionPhase>;

export const Condition = z.object({
  type: z.string(),
  status: z.enum(['True', 'False', 'Unknown']),
  reason: z.string(),
  message: z.string(),
  lastTransitionTime: Timestamp,
  observedGeneration: z.number().int().optional(),
});
export type Condition = z.infer<typeof Condition>;

export const BrowserSessionStatus = z.object({
  phase: BrowserSessionPhase.describe('Starting, Ready, Ended or Failed. It never goes back.'),
  reason: z.string().optional().describe('Why it is not ready, as one word.'),
  message: z.string().optional().describe('The reason, for people.'),
  pod: z
    .object({
      name: z.string(),
      uid: z.string().describe('The audience of the tokens that the pod accepts.'),
      endpoint: z.string().optional().describe('Where the agent service reaches it, once it is ready.'),
    })
    .optional()
    .describe("The session's one pod. It is never replaced."),
  url: z.string().optional().describe("The session's page in the UI."),
  idleSeconds: Seconds.optional().describe('The idle limit that applies; 0 is never.'),
  endedAt: Timestamp.optional(),
  observedGeneration: z.number().int().optional(),
  conditions: z.array(Condition).optional(),
});
export type BrowserSessionStatus = z.infer<typeof BrowserSessionStatus>;

export const BrowserSession = z.object({
  metadata: z.looseObject({
    name: z.string(),
    uid: z.string(),
    resourceVersion: z.string(),
    generation: z.number().int(),
    creationTimestamp: Timestamp,
    deletionTimestamp: Timestamp.optional(),
    annotations: z.record(z.string(), z.string()).optional(),
    ownerReferences: z.array(z.looseObject({ uid: z.string() })).optional(),
  }),
  spec: BrowserSessionSpec,
  status: BrowserSessionStatus.optional(),
});
export type BrowserSession = z.infer<typeof BrowserSession>;
