import ipaddr from 'ipaddr.js';
import { beforeAll, describe, expect, test } from 'vitest';
import { hasPrograms } from '../support/programs.ts';
import { everything, render, type Rendered } from './render.ts';

function contains(cidr: string, text: string) {
  const [address, network] = [ipaddr.parse(text), ipaddr.parseCIDR(cidr)];
  return address.kind() === network[0].kind() && address.match(network);
}

const hasPort = ({ ports }: any, port: number) => !ports || ports.some((open: any) => open.port === port);

function selects({ matchLabels = {}, matchExpressions = [] }: any, labels: Record<string, string>) {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values }: any) => values.includes(labels[key]) === (operator === 'In'))
  );
}

/** As Kubernetes reads the policies: a pod that none selects is open, and their rules add up. */
function permits(
  chart: Rendered,
  component: string,
  side: 'ingress' | 'egress',
  port: number,
  isPeer: (peer: any) => boolean,
) {
  const policies = chart
    .all('NetworkPolicy')
    .filter(({ spec }) => selects(spec.podSelector, chart.pods[component].metadata.labels));
  const rules = policies.flatMap(({ spec }) => spec[side] ?? []);
  const peersOf = (rule: any) => rule.to ?? rule.from ?? [];
  return (
    policies.length === 0 ||
    rules.some((rule) => hasPort(rule, port) && (peersOf(rule).length === 0 || peersOf(rule).some(isPeer)))
  );
}

const reaches = (chart: Rendered, component: string, address: string, port: number) =>
  permits(chart, component, 'egress', port, ({ ipBlock }) =>
    Boolean(
      ipBlock && contains(ipBlock.cidr, address) && !ipBlock.except?.some((cidr: string) => contains(cidr, address)),
    ),
  );

const browserReaches = (chart: Rendered, address: string, port = 80) => reaches(chart, 'browser', address, port);

/** Which of the release's pods can connect to this one. */
function callersOf(chart: Rendered, target: string, port: number) {
  const is =
    (component: string) =>
    ({ ipBlock, namespaceSelector = {}, podSelector = {} }: any) =>
      !ipBlock && selects(namespaceSelector, {}) && selects(podSelector, chart.pods[component].metadata.labels);
  return Object.keys(chart.pods).filter(
    (caller) =>
      permits(chart, caller, 'egress', port, is(target)) && permits(chart, target, 'ingress', port, is(caller)),
  );
}

describe.runIf(hasPrograms("The chart's network", 'helm'))('the chart', () => {
  let plain: Rendered;
  let full: Rendered;
  beforeAll(async () => {
    [plain, full] = await Promise.all([render(), render(everything)]);
  });

  const linkLocal = ['169.254.0.1', '169.254.255.255', 'fe80::1', 'fd00:ec2::1', '64:ff9b::a9fe:1'];

  test("lets webhooks out, under the browsers' rules", () => {
    for (const address of ['93.184.216.34', '10.1.2.3']) expect(reaches(full, 'agent', address, 8000)).toBe(true);
    const { WL_ALLOWED_NETWORKS, WL_ALLOWED_DOMAINS, WL_OUTBOUND_PROXY, WL_EXTRA_CA_FILE, WL_POD_CLOSED_SERVICES } =
      full.env('browser');
    const rules = { WL_ALLOWED_NETWORKS, WL_ALLOWED_DOMAINS, WL_OUTBOUND_PROXY, WL_EXTRA_CA_FILE };
    expect(Object.values(rules)).not.toContain(undefined);
    expect(full.env('agent')).toMatchObject({ ...rules, WL_CLOSED_SERVICES: WL_POD_CLOSED_SERVICES });
    const { volumes, containers } = full.pods.agent.spec;
    for (const list of [volumes, containers[0].volumeMounts])
      expect(list.map(({ name }: any) => name)).toContain('extra-ca');
  });

  test('lets only the agent service reach browsers and databases', () => {
    expect(callersOf(plain, 'browser', 8080)).toEqual(['agent']);
    expect(callersOf(plain, 'mongodb', 27017)).toEqual(['agent']);
    expect(callersOf(plain, 'redis', 6379)).toEqual(['agent']);
    expect(callersOf(plain, 'agent', 3000)).not.toContain('browser');
    expect(callersOf(plain, 'operator', 9090)).toEqual([]);
  });

  test('confines the install job by its own policy alone, so that an upgrade can turn policies off', () => {
    const { podSelector } = plain.one('NetworkPolicy', 'default-deny').spec;
    const spared = Object.keys(plain.pods).filter((name) => !selects(podSelector, plain.pods[name].metadata.labels));
    expect(spared).toEqual(['install']);
    expect([6443, 80].filter((port) => reaches(plain, 'install', '10.0.0.10', port))).toEqual([6443]);
    expect(callersOf(plain, 'install', 443)).toEqual([]);
  });

  test("opens the API's ports at every address, until the rule is narrowed", async () => {
    const apiServerEgress = [{ to: [{ ipBlock: { cidr: '10.0.0.10/32' } }], ports: [{ port: 6443 }] }];
    const narrow = await render({ networkPolicy: { apiServerEgress } });
    const addresses = ['10.0.0.10', '169.254.0.1', 'fe80::1'];
    for (const component of ['agent', 'operator', 'install', 'test']) {
      expect(addresses.filter((address) => reaches(plain, component, address, 6443))).toEqual(addresses);
      expect(addresses.filter((address) => reaches(narrow, component, address, 6443))).toEqual(['10.0.0.10']);
    }
  });

  test("has the browser itself close each of the release's Services", () => {
    const services = plain.all('Service').map(({ metadata, spec }) => `${metadata.name}:${spec.ports[0].port}`);
    expect(plain.env('browser').WL_POD_CLOSED_SERVICES.split(',').sort()).toEqual(services.sort());
  });

  test('stops each probe of helm test on one side only, so that both sides are tried', () => {
    const is = (component: string) => (peer: any) =>
      peer.podSelector && selects(peer.podSelector, full.pods[component].metadata.labels);
    expect(callersOf(full, 'agent', 3000)).toContain('test');
    expect(permits(full, 'test', 'egress', 8080, is('browser'))).toBe(true);
    expect(permits(full, 'browser', 'ingress', 8080, is('test'))).toBe(false);
    expect(permits(full, 'test', 'egress', 3000, is('web'))).toBe(false);
    expect(permits(full, 'web', 'ingress', 3000, is('test'))).toBe(true);
  });

  test('lets a browser reach public addresses and no others', () => {
    const open = ['93.184.216.34', '172.32.0.1', '2606:2800::1', '64:ff9b::5db8:d822'];
    const closed = ['10.0.0.1', '172.31.0.1', '192.168.1.1', '100.64.0.1', 'fd12::1', '64:ff9b::a00:1', ...linkLocal];
    expect([...open, ...closed].filter((address) => browserReaches(plain, address))).toEqual(open);
    expect(browserReaches(plain, '10.0.0.1', 53)).toBe(false);
  });

  test('opens the allowed networks, and the proxy on its port', () => {
    const addresses = ['10.1.2.3', 'fd12::1', '10.2.0.1', '10.9.9.9', ...linkLocal];
    expect(addresses.filter((address) => browserReaches(full, address))).toEqual(['10.1.2.3', 'fd12::1']);
    expect(browserReaches(full, '10.9.9.9', 3128)).toBe(true);
  });

  test('never opens link-local, or networkPolicy.closedNetworks, whatever is allowed', async () => {
    // Wider than, equal to and inside each closed range.
    const around = linkLocal.flatMap((address) => {
      const family = address.includes(':') ? ipaddr.IPv6 : ipaddr.IPv4;
      const lengths = [0, 1, 7, 9, 10, 11, 15, 16, 17, 31, 32, ...(family === ipaddr.IPv6 ? [33, 111, 112, 128] : [])];
      return lengths.map((length) => `${family.networkAddressFromCIDR(`${address}/${length}`)}/${length}`);
    });
    const networks = ['FE80::/10', ...around];
    const chart = await render({
      settings: { WL_ALLOWED_NETWORKS: networks.join(', ') },
      networkPolicy: { closedNetworks: ['10.244.0.0/16'] },
    });
    const addresses = ['10.1.2.3', 'fd12::1', '10.244.0.9', ...linkLocal];
    expect(addresses.filter((address) => browserReaches(chart, address))).toEqual(['10.1.2.3', 'fd12::1']);

    // The API server refuses an exception that is not strictly inside its block.
    const blocks = chart
      .one('NetworkPolicy', 'browser')
      .spec.egress.flatMap(({ to }: any) => to.flatMap((peer: any) => peer.ipBlock ?? []));
    for (const { cidr, except = [] } of blocks) {
      for (const inner of except) {
        expect(contains(cidr, inner.split('/')[0])).toBe(true);
        expect(ipaddr.parseCIDR(inner)[1]).toBeGreaterThan(ipaddr.parseCIDR(cidr)[1]);
      }
    }
  });

  test('allowing only link-local opens nothing', async () => {
    const chart = await render({ browser: { allowedNetworks: ['169.254.1.0/24'] } });
    expect(chart.one('NetworkPolicy', 'browser').spec).toEqual(plain.one('NetworkPolicy', 'browser').spec);
  });

  const paths = { '/api': 'agent', '/mcp': 'agent', '/healthz': 'agent', '/readyz': 'agent', '/': 'web' };
  const short = (name: string) => name.replace('wl-watch-and-learn-', '');

  test('routes an Ingress to Services that have no metrics port', () => {
    const { spec } = full.one('Ingress', 'ingress');
    const routed = spec.rules[0].http.paths.map(({ path, backend }: any) => [path, short(backend.service.name)]);
    expect(Object.fromEntries(routed)).toEqual(paths);
    expect(spec.tls).toEqual([{ hosts: ['watch.example.com'], secretName: 'certificate' }]);
    expect(full.one('Service', 'agent').spec.ports).toEqual([{ name: 'http', port: 3000, targetPort: 'http' }]);
    expect(full.one('ConfigMap', 'defaults').data).toMatchObject({
      WL_PUBLIC_URL: 'https://watch.example.com',
      WL_TRUST_PROXY: '1',
    });
  });

  test("lifts ingress-nginx's limit on uploads, also beside other annotations", async () => {
    const chart = await render({ ingress: { enabled: true, annotations: { team: 'web' } } });
    expect(chart.one('Ingress', 'ingress').metadata.annotations).toMatchObject({
      team: 'web',
      'nginx.ingress.kubernetes.io/proxy-body-size': '0',
      'nginx.ingress.kubernetes.io/proxy-request-buffering': 'off',
    });
  });

  test('serves every host when the Ingress has none', async () => {
    const chart = await render({ ingress: { enabled: true } });
    expect(chart.one('Ingress', 'ingress').spec.rules[0]).not.toHaveProperty('host');
    expect(chart.one('ConfigMap', 'defaults').data).not.toHaveProperty('WL_PUBLIC_URL');
    expect(plain.one('ConfigMap', 'defaults').data).not.toHaveProperty('WL_TRUST_PROXY');
  });

  test('routes an HTTPRoute the same way', async () => {
    const httpRoute = { enabled: true, parentRefs: [{ name: 'edge' }], hostnames: ['watch.example.com'] };
    const chart = await render({ httpRoute });
    const { spec } = chart.one('HTTPRoute', 'route');
    const routed = spec.rules.map(({ matches, backendRefs }: any) => [
      matches[0].path.value,
      short(backendRefs[0].name),
    ]);
    expect(Object.fromEntries(routed)).toEqual(paths);
    expect(spec).toMatchObject({ parentRefs: httpRoute.parentRefs, hostnames: httpRoute.hostnames });
    expect(chart.one('ConfigMap', 'defaults').data.WL_PUBLIC_URL).toBe('https://watch.example.com');
  });

  test.for([
    [{}, { request: '0s' }],
    [{ requestTimeout: '1h30m' }, { request: '1h30m' }],
    [{ requestTimeout: '' }, undefined],
  ] as const)("an HTTPRoute with %j gives the agent's paths the timeouts %j", async ([values, timeouts]) => {
    const chart = await render({ httpRoute: { enabled: true, parentRefs: [{ name: 'edge' }], ...values } });
    expect(chart.one('HTTPRoute', 'route').spec.rules.map((rule: any) => rule.timeouts)).toEqual(
      Object.values(paths).map((component) => (component === 'agent' ? timeouts : undefined)),
    );
  });

  test('has a ServiceMonitor find both metrics Services, which its own pods still cannot reach', async () => {
    const chart = await render({ serviceMonitor: { enabled: true, labels: { release: 'prometheus' } } });
    const { metadata, spec } = chart.one('ServiceMonitor', 'metrics');
    const found = chart.all('Service').filter((service) => selects(spec.selector, service.metadata.labels));
    expect(found.map((service) => [short(service.metadata.name), service.spec.ports[0].name])).toEqual([
      ['agent-metrics', spec.endpoints[0].port],
      ['operator-metrics', spec.endpoints[0].port],
    ]);
    expect(metadata.labels.release).toBe('prometheus');
    expect(permits(chart, 'agent', 'ingress', 9090, (peer) => selects(peer.podSelector, { app: 'prometheus' }))).toBe(
      true,
    );
    expect(callersOf(chart, 'operator', 9090)).toEqual([]);
  });
});
