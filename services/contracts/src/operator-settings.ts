import { z } from 'zod';
import { Port, Settings } from './settings.ts';

export const OperatorSettings = Settings.pick({
  WL_PUBLIC_URL: true,
  WL_IDLE_SECONDS: true,
  WL_LIFETIME_SECONDS: true,
  WL_WARM_BROWSERS: true,
  WL_LOG_LEVEL: true,
}).extend({
  WL_KUBERNETES_NAMESPACE: z.string(),
  /** Names the Lease and the ConfigMap whose `pod.json` is the browser pod's template. */
  WL_OPERATOR_NAME: z.string(),
  /** Goes into each browser pod; see `PodSettings`. */
  WL_POD_PUBLIC_KEY: z.base64(),
  /** How long a session that is over stays, so that kubectl can show why. */
  WL_KEEP_ENDED_SECONDS: z.coerce.number().int().min(0).default(3600),
  /** Fails a session whose browser is not ready by then. */
  WL_START_SECONDS: z.coerce.number().int().min(1).default(600),
  /** `/healthz`, `/readyz` and `/metrics`. */
  WL_METRICS_PORT: Port.default(9090),
});
export type OperatorSettings = z.infer<typeof OperatorSettings>;
