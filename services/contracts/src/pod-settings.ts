import { z } from 'zod';
import { commaList, Networks, Port } from './settings.ts';

/** All that a browser process is told. None of it is a credential. */
export const PodSettings = z.object({
  /** The audience of the tokens that it accepts. */
  WL_POD_UID: z.string().min(1),
  /** Ed25519, as base64 of its SPKI DER. */
  WL_POD_PUBLIC_KEY: z.base64().min(1),
  WL_POD_HOST: z.string().default('127.0.0.1'),
  WL_POD_PORT: Port.default(0),
  /** End when standard input closes, which it does however the parent dies. */
  WL_POD_FOLLOW_PARENT: z.stringbool().default(false),
  /** `open` lets pages reach every private address that is not link-local. */
  WL_POD_PRIVATE_NETWORKS: z.enum(['open', 'closed']).default('closed'),
  /** The platform's own ports on this machine, closed to pages whatever else is allowed. */
  WL_POD_CLOSED_PORTS: commaList(Port).default([]),
  WL_ALLOWED_NETWORKS: Networks.default([]),
  WL_CHROMIUM_PATH: z.string().optional(),
  /** `auto` runs without Chromium's sandbox where it cannot start; `required` fails there. */
  WL_CHROMIUM_SANDBOX: z.enum(['auto', 'required', 'off']).default('auto'),
});
export type PodSettings = z.infer<typeof PodSettings>;
