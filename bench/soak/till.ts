import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Till extends AsyncDisposable {
  cartUrl(order: number): string;
  /** How often each order was paid. */
  payments: Map<number, number>;
}

/** Its Pay button stays after a payment, so an action done twice would pay twice. */
export async function startTill(): Promise<Till> {
  const payments = new Map<number, number>();
  const server = createServer((request, response) => {
    const [, page, order] = (request.url ?? '').split('/');
    if (request.method === 'POST') {
      payments.set(Number(order), (payments.get(Number(order)) ?? 0) + 1);
      response.writeHead(303, { location: `/paid/${Number(order)}` }).end();
      return;
    }
    const pay = `<form method="post" action="/pay/${Number(order)}"><button>Pay</button></form>`;
    const receipt = page === 'paid' ? `<a href="/receipt/${Number(order)}">Receipt</a>` : '';
    response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><title>Till</title>${pay}${receipt}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    cartUrl: (order) => `http://127.0.0.1:${(server.address() as AddressInfo).port}/cart/${order}`,
    payments,
    async [Symbol.asyncDispose](): Promise<void> {
      server.close().closeAllConnections();
    },
  };
}
