import { unescape } from 'node:querystring';
import { essence } from '../../page/matching/words.ts';
import { addressOf } from './addresses.ts';
import type { Exchange } from './happenings.ts';

const measuring = /\b(analytics|telemetry|beacon|heartbeat|keep-?alive|metrics|rum)\b/i;
/** Words that a site's own work uses too, as in `/orders/7/tracking/confirm`. */
const ambiguous = /\b(collect|ping|track|tracking)\b/i;
const reporting =
  /\b(collect|ping|track|tracking)\b([^/]*\/?$|\/(v?\d|(event|click|view|page|visit|batch|log|hit)s?\b|pageview))/i;
const reportingHost = /^(collect|ping|track|tracking|events?|logs?|stats|ingest)[.-]/;
const collectors =
  /(^|\.)(google-analytics|doubleclick|googleadservices|sentry|segment|mixpanel|amplitude|posthog|hotjar|clarity|fullstory|heapanalytics|nr-data|bugsnag|plausible|launchdarkly)\.\w+$/;
const eventReport = /(^|[{,&])\s*"?(events?|event_?(name|type)|anonymous_?id|distinct_id)"?\s*[:=]/i;

function hostOf({ url }: Exchange): string {
  return URL.parse(url)?.hostname ?? '';
}

export function goesToCollector(exchange: Exchange): boolean {
  return !exchange.sameSite && collectors.test(hostOf(exchange));
}

export function soundsLikeTelemetry({ url }: Exchange): boolean {
  return measuring.test(addressOf(url)) || ambiguous.test(addressOf(url));
}

export function isTelemetry(exchange: Exchange): boolean {
  const address = addressOf(exchange.url);
  if (goesToCollector(exchange) || measuring.test(address) || reporting.test(address)) return true;
  const suspect = !exchange.sameSite || ambiguous.test(address);
  return suspect && (reportingHost.test(hostOf(exchange)) || eventReport.test(exchange.body));
}

function beginningOf(value: string): string {
  return essence(value.split('\n', 1)[0] ?? '').slice(0, 40);
}

export function holds(text: string, value: string): boolean {
  const beginning = beginningOf(value);
  return beginning.length >= 3 && essence(unescape(text)).includes(beginning);
}

export function carried(exchange: Exchange, values: string[]): string[] {
  return values.filter((value) => holds(`${exchange.url} ${exchange.body}`, value));
}

/** Whether a request that carries it is sure to show it. Numbers get reformatted, and other characters escaped. */
export function isTraceable(value: string): boolean {
  return /^[\w .,!?@-]+$/.test(value) && /[a-z]{3}/i.test(value);
}

/** What a GraphQL or JSON-RPC request asks for, where the address is the same for everything. */
export function operationsOf({ body }: Exchange): string[] {
  const named = body.includes('"jsonrpc"') ? /"method":\s*"([\w./]+)"/g : /"operationName":\s*"(\w+)"/g;
  const declared = /"query":\s*"(?:\s|\\n)*(mutation|query)\b\s*(\w*)/g;
  return [
    ...Array.from(body.matchAll(named), ([, name = '']) => name),
    ...Array.from(body.matchAll(declared), ([, kind = '', name]) => name || kind),
  ];
}

export function isMutation({ body }: Exchange): boolean {
  return /"query":\s*"(\s|\\n)*mutation\b/.test(body);
}

/** A GraphQL read, though it is sent like a write. */
export function isQuery(exchange: Exchange): boolean {
  return /"query":\s*"(\s|\\n)*query\b[\w\s]*[({]/.test(exchange.body) && !isMutation(exchange);
}
