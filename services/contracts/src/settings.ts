import { z } from 'zod';
import { limits } from './limits.ts';

export function commaList<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[], string> {
  return z
    .string()
    .transform((text): unknown[] => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item) as z.ZodType<z.output<Item>[], unknown[]>);
}

export const Port = z.coerce.number().int().min(0).max(65535);
const Networks = commaList(z.union([z.cidrv4(), z.cidrv6()]));
export const EncryptionKeys = commaList(z.string().min(32)).refine((keys) => keys.length > 0);
/** A name, perhaps after `.` or `*.`, or an IP address. */
const Domain = z.union([
  z.ipv6(),
  z
    .string()
    .regex(/^((\*?\.)?[^.*/:@?#\\]+(\.[^.*/:@?#\\]+)*\.?|\[[\da-f:.]+\])$/i)
    .refine((text) => URL.canParse(`http://${text.replace(/^\*?\./, '')}`)),
]);
const domains = 'domains or IP addresses separated by commas, such as example.com,intranet, with no scheme or port';
const HttpUrl = z.url({ protocol: /^https?$/ });
const HeaderSafe = z.string().regex(/^[\x21-\x7e]+$/);
const Seconds = z.coerce.number().int().min(0).max(2_000_000_000);

function limit(fallback: number, least: number, most: number, description: string): z.ZodDefault<z.ZodCoercedNumber> {
  const expects = `a whole number from ${least} to ${most}`;
  return z.coerce.number().int().min(least).max(most).default(fallback).meta({ expects, description });
}

/** `expects` is quoted when a value is wrong; `description` goes into the reference. */
export const Settings = z.object({
  WL_HOST: z
    .union([z.ipv4(), z.ipv6(), z.hostname()])
    .default('127.0.0.1')
    .meta({ expects: 'an IP address or host name', description: 'The address to listen on.' }),
  WL_PORT: Port.default(3000).meta({
    expects: 'a port number from 0 to 65535',
    description: 'The port to listen on; 0 picks a free one.',
  }),
  WL_PUBLIC_URL: HttpUrl.regex(/^https?:\/\/[^/?#]+\/?$/i)
    .optional()
    .meta({
      expects: 'an http or https address with no path, such as https://watch.example.com',
      description: 'The address that people use, when it is not the one listened on.',
    }),
  WL_DATA_DIR: z.string().optional().meta({
    expects: 'a folder',
    description: 'Where data is kept. By default `watch-and-learn` under `$XDG_DATA_HOME` or `~/.local/share`.',
  }),
  WL_ADMIN_TOKEN: HeaderSafe.optional().meta({
    expects: 'printable ASCII with no spaces',
    secret: true,
    description:
      "The first administrator's bearer token. When unset, one is generated and kept in `admin-token` in the data folder.",
  }),
  WL_ADMIN_EMAIL: z
    .email()
    .default('admin@example.com')
    .meta({ expects: 'an email address', description: "The first administrator's email address." }),
  WL_TRUST_PROXY: z.coerce.number().int().min(0).max(10).default(0).meta({
    expects: 'a whole number from 0 to 10',
    description:
      "How many proxies stand in front. The client's address is read that many hops back in `X-Forwarded-For`.",
  }),
  WL_SMTP_URL: z
    .url({ protocol: /^smtps?$/ })
    .optional()
    .meta({
      expects: 'an smtp:// or smtps:// address, such as smtps://user:password@mail.example.com',
      secret: true,
      description: 'Mails invitations and password resets. It needs `WL_MAIL_FROM` and `WL_PUBLIC_URL`.',
    }),
  WL_MAIL_FROM: z.email().optional().meta({ expects: 'an email address', description: 'The sender of that mail.' }),
  WL_OIDC_ISSUER: HttpUrl.optional().meta({
    expects: 'an http or https address',
    description:
      'Turns on sign-in through this OpenID Connect provider. It needs `WL_OIDC_CLIENT_ID` and `WL_PUBLIC_URL`.',
  }),
  WL_OIDC_CLIENT_ID: z
    .string()
    .optional()
    .meta({ expects: 'a client id', description: "This installation's client id at the provider." }),
  WL_OIDC_CLIENT_SECRET: z.string().optional().meta({
    expects: 'a client secret',
    secret: true,
    description: "That client's secret, unless it is a public client.",
  }),
  WL_OIDC_NAME: z
    .string()
    .max(60)
    .default('single sign-on')
    .meta({ expects: 'a name of up to 60 characters', description: 'What the sign-in page calls the provider.' }),
  WL_OIDC_SIGN_UP: commaList(z.union([z.literal('*'), z.hostname().toLowerCase()]))
    .default([])
    .meta({
      expects: 'email domains separated by commas, such as example.com,example.org, or *',
      description:
        'Email domains whose people get an account when they first come through the provider; `*` is any. When unset, only people who have an account get in.',
    }),
  WL_ALLOWED_NETWORKS: Networks.default([]).meta({
    expects: 'CIDRs separated by commas, such as 10.0.0.0/8,192.168.1.0/24',
    description: 'Private networks that pages may reach once the product listens beyond loopback or has a public URL.',
  }),
  WL_CLOSED_SERVICES: commaList(z.string().refine((service) => URL.canParse(`http://${service}`)))
    .default([])
    .meta({
      expects: 'hosts with ports, separated by commas, such as db.internal:5432',
      description:
        "More of the installation's own services, closed to webhooks and, on one machine, to pages. The chart sets it.",
    }),
  WL_ALLOWED_DOMAINS: commaList(Domain).default([]).meta({
    expects: domains,
    description: 'When set, pages reach only these domains and their subdomains.',
  }),
  WL_DENIED_DOMAINS: commaList(Domain).default([]).meta({
    expects: domains,
    description: 'Pages never reach these domains or their subdomains, whatever is allowed.',
  }),
  WL_OUTBOUND_PROXY: HttpUrl.regex(/^https?:\/\/[^/?#]+\/?$/i)
    .optional()
    .meta({
      expects: 'an http or https address with no path, such as http://proxy.example.com:3128',
      secret: true,
      description: 'The proxy through which browsers and webhooks reach sites. It may hold a user name and password.',
    }),
  WL_NO_PROXY: commaList(z.union([z.cidrv4(), z.cidrv6(), Domain]))
    .default([])
    .meta({
      expects: 'domains, IP addresses or CIDRs separated by commas, with no scheme or port',
      description: 'What browsers reach without the outbound proxy, subdomains included.',
    }),
  WL_EXTRA_CA_FILE: z.string().optional().meta({
    expects: 'the path of a file of PEM certificates',
    description: 'Certificate authorities that browsers and webhooks trust besides the public ones.',
  }),
  WL_MAX_TABS: limit(50, 1, 1000, 'How many tabs and popups one browser may have open.'),
  WL_MAX_SESSIONS: z.coerce
    .number()
    .int()
    .min(1)
    .default(50)
    .meta({ expects: 'a whole number, 1 or more', description: 'How many sessions may be live at once.' }),
  WL_MAX_SESSIONS_PER_USER: limit(20, 1, 100_000, 'How many live sessions one user may have.'),
  WL_MODEL_TOKENS_PER_DAY: limit(50_000_000, 0, 1e12, 'Model tokens, in and out, for one user in a UTC day; 0 is any.'),
  WL_MAX_MESSAGE_CHARACTERS: limit(20_000, 1, limits.messageCharacters, 'The longest message or answer.'),
  WL_MAX_UPLOAD_BYTES: limit(2 ** 20, 1024, limits.requestBytes, 'The largest request body, but for files.'),
  WL_MAX_FILE_BYTES: limit(100 * 2 ** 20, 1024, 2 ** 31, 'The largest file that can be uploaded or downloaded.'),
  WL_MAX_FILE_BYTES_PER_USER: limit(10 * 2 ** 30, 1024, 2 ** 50, "What one user's files may take in all."),
  WL_MAX_SOCKET_FRAME_BYTES: limit(2 ** 20, 1024, limits.requestBytes, 'The largest WebSocket message from a client.'),
  WL_MAX_RECORDED_STEPS: limit(1000, 1, limits.recordedSteps, 'The most steps in one recording.'),
  WL_KEEP_RUNS_DAYS: limit(365, 0, 36_500, "Days from a session's end until its runs and chat are erased; 0 is never."),
  WL_KEEP_FRAMES_DAYS: limit(90, 0, 36_500, "Days from a session's end until its pictures are erased; 0 is never."),
  WL_KEEP_DOWNLOADS_DAYS: limit(365, 0, 36_500, 'Days from a download until its file is erased; 0 is never.'),
  WL_KEEP_AUDIT_DAYS: limit(0, 0, 36_500, 'Days until an entry of the audit log is erased; 0 is never.'),
  WL_IDLE_SECONDS: Seconds.default(1800).meta({
    expects: 'a whole number of seconds',
    description: 'Ends a session that nobody has watched and nothing has run in for this long; 0 is never.',
  }),
  WL_LIFETIME_SECONDS: Seconds.default(86_400).meta({
    expects: 'a whole number of seconds',
    description: 'Ends a session at this age, even in use; 0 is never.',
  }),
  WL_WARM_BROWSERS: z.coerce.number().int().min(0).max(1000).default(1).meta({
    expects: 'a whole number from 0 to 1000',
    description: 'Browsers kept ready, so that a session starts at once.',
  }),
  WL_CHROMIUM_PATH: z.string().optional().meta({
    expects: 'the path of a Chromium executable',
    description: 'The browser. By default `chromium` on the `PATH`.',
  }),
  WL_CHROMIUM_SANDBOX: z.enum(['auto', 'required', 'off']).default('auto').meta({
    expects: 'auto, required or off',
    description: "Chromium's own sandbox. `auto` runs without it where it cannot start, and as root.",
  }),
  WL_SITES_FILE: z.string().optional().meta({
    expects: 'the path of a JSON file',
    description: 'Replaces the site names and the search engine that commands know.',
  }),
  WL_LOG_LEVEL: z
    .enum(['silent', 'error', 'warn', 'info', 'debug'])
    .default('warn')
    .meta({ expects: 'silent, error, warn, info or debug', description: 'How much the service logs, as JSON lines.' }),
  GEMINI_API_KEY: HeaderSafe.optional().meta({
    expects: 'a key with no spaces',
    secret: true,
    description: 'Turns the agent on. Routines and commands need no key.',
  }),
  GEMINI_MODEL: z
    .string()
    .regex(/^[\w./-]+$/)
    .default('gemini-3.8-flash')
    .meta({ expects: 'a model name, such as gemini-3.8-flash', description: "The agent's model." }),
  GOOGLE_GEMINI_BASE_URL: HttpUrl.optional().meta({
    expects: 'an http or https address',
    description: "Another address for Gemini's API, with no version path.",
  }),
  OPENAI_MODEL: HeaderSafe.optional().meta({
    expects: 'a model name with no spaces',
    description: 'Turns the agent on with this model at `OPENAI_BASE_URL`. Gemini is then not used.',
  }),
  OPENAI_BASE_URL: HttpUrl.optional().meta({
    expects: 'an http or https address',
    description: 'An OpenAI-compatible endpoint, including its version path, such as `http://127.0.0.1:11434/v1`.',
  }),
  OPENAI_API_KEY: HeaderSafe.optional().meta({
    expects: 'a key with no spaces',
    secret: true,
    description: "That endpoint's key, if it asks for one.",
  }),
  OPENAI_PICTURES: z
    .stringbool()
    .default(true)
    .meta({ expects: 'true or false', description: 'Set it to false for a model that reads only text.' }),
  OPENAI_TIMEOUT_SECONDS: limit(180, 1, 300, 'How long that endpoint may take for one answer.'),
  VOYAGE_API_KEY: HeaderSafe.optional().meta({
    expects: 'a key with no spaces',
    secret: true,
    description: 'Finds similar routines by meaning. Without it they are found by keyword.',
  }),
  VOYAGE_BASE_URL: HttpUrl.optional().meta({
    expects: 'an http or https address',
    description: "Another address for Voyage's API, including `/v1`.",
  }),
  DEMO_ENABLED: z
    .stringbool()
    .default(false)
    .meta({ expects: 'true or false', description: 'Gives the model the images in `./demo/` as context.' }),
  MONGODB_URI: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\/\S+$/)
    .optional()
    .meta({
      expects: 'a mongodb:// or mongodb+srv:// address',
      secret: true,
      description: 'Keeps data in MongoDB instead of SQLite, in the database that it names, or else `watch-and-learn`.',
    }),
  REDIS_URL: z
    .url({ protocol: /^rediss?$/ })
    .optional()
    .meta({
      expects: 'a redis:// or rediss:// address',
      secret: true,
      description: 'Carries routes, wake-ups and leases between replicas. Nothing in it needs a backup.',
    }),
  WL_KUBERNETES_NAMESPACE: z.string().optional().meta({
    expects: 'the name of a namespace',
    description:
      'Runs each browser as a pod there, through the operator. It needs `MONGODB_URI`, `REDIS_URL`, `WL_ADMIN_TOKEN`, `WL_SECRET`, `WL_ENCRYPTION_KEYS` and `WL_SIGNING_KEY`; the chart sets them all.',
  }),
  WL_SECRET: z.string().min(32).optional().meta({
    expects: '32 characters or more',
    secret: true,
    description: 'Signs sign-in cookies. When unset, one is generated and kept in `secret` in the data folder.',
  }),
  WL_ENCRYPTION_KEYS: EncryptionKeys.optional().meta({
    expects: 'keys of 32 characters or more, separated by commas',
    secret: true,
    description:
      "Encrypt saved secrets, profiles and webhooks' secrets. The first encrypts, and all decrypt. When unset, they are read from `encryption-keys` in the data folder, where one is generated.",
  }),
  WL_SIGNING_KEY: z.base64().optional().meta({
    expects: 'an Ed25519 private key, as base64 of its PKCS#8 DER',
    secret: true,
    description: 'In a cluster, signs the tokens that browser pods accept.',
  }),
  WL_METRICS_PORT: Port.optional().meta({
    expects: 'a port number from 0 to 65535',
    description: 'Serves Prometheus metrics at `/metrics` on this port, which asks for no sign-in. Off when unset.',
  }),
  WL_FINISH_ROWS_SECONDS: limit(60, 0, 3600, "How long a stopping service waits for batches' rows that are under way."),
  WL_DRAIN_SECONDS: Seconds.default(5).meta({
    expects: 'a whole number of seconds',
    description: 'In a cluster, how long a stopping replica still serves while the ingress learns that it is leaving.',
  }),
});
export type Settings = z.infer<typeof Settings>;

/** Where the service keeps its data, and so where the command line looks for it. */
export function dataFolderPath(settings: Settings, dataHome: string | undefined, home: string): string {
  return settings.WL_DATA_DIR ?? `${dataHome || `${home}/.local/share`}/watch-and-learn`;
}

export class SettingsError extends Error {}

/** An empty value counts as unset, as in a copied `.env.example`. */
export function parseSettings<Schema extends z.ZodObject>(
  schema: Schema,
  environment: Record<string, string | undefined>,
): z.infer<Schema> {
  const given = Object.fromEntries(
    Object.entries(environment)
      .map(([name, value]) => [name, value?.trim()])
      .filter(([, value]) => value),
  ) as Record<string, string>;
  const result = schema.safeParse(given);
  if (result.success) return result.data;

  const complaints = result.error.issues.map((issue) => {
    const name = String(issue.path[0]);
    const meta = (schema.shape[name] as z.ZodType).meta();
    const found = meta?.secret ? 'is wrong' : name in given ? `is ${JSON.stringify(given[name])}` : 'is not set';
    return `${name} ${found}. ${typeof meta?.expects === 'string' ? `Expected ${meta.expects}` : issue.message}.`;
  });
  throw new SettingsError([...new Set(complaints)].join('\n'));
}
