import { z } from 'zod';
import { commaList, Port, Settings } from './settings.ts';

/** The operator's settings that every browser process is given as they are. */
export const BrowsingSettings = Settings.pick({
  WL_ALLOWED_NETWORKS: true,
  WL_ALLOWED_DOMAINS: true,
  WL_DENIED_DOMAINS: true,
  WL_OUTBOUND_PROXY: true,
  WL_NO_PROXY: true,
  WL_EXTRA_CA_FILE: true,
  WL_MAX_TABS: true,
  WL_MAX_FILE_BYTES: true,
});

/** All that a browser process is told. None of it is a credential of the platform's. */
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
  /** The platform's services wherever they are, as `HOST:PORT`. Closed likewise. */
  WL_POD_CLOSED_SERVICES: commaList(z.string().refine((service) => URL.canParse(`http://${service}`))).default([]),
  ...BrowsingSettings.shape,
  WL_CHROMIUM_PATH: z.string().optional(),
  /** `auto` runs without Chromium's sandbox where it cannot start; `required` fails there. */
  WL_CHROMIUM_SANDBOX: z.enum(['auto', 'required', 'off']).default('auto'),
});
export type PodSettings = z.infer<typeof PodSettings>;
