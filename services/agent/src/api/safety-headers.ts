import { hash } from 'node:crypto';
import type { FastifyInstance } from 'fastify';

export function addSafetyHeaders(app: FastifyInstance): void {
  app.addHook('onRequest', async (_request, reply) => {
    // No other site may frame the UI: a click on it drives a signed-in browser.
    void reply.headers({
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
      'referrer-policy': 'same-origin',
    });
  });
}

/** A page of the UI runs its own scripts and no others, and loads nothing from elsewhere. */
export function contentSecurityPolicy(html: string): string {
  const inline = [...html.matchAll(/<script\b[^>]*>([^]*?)<\/script>/g)].flatMap(([, code]) =>
    code ? `'sha256-${hash('sha256', code, 'base64')}'` : [],
  );
  return [
    "default-src 'self'",
    `script-src 'self' ${inline.join(' ')}`,
    // Dialogs and toasts bring their own style elements.
    "style-src 'self' 'unsafe-inline'",
    // noVNC draws its rectangles and the pointer from data.
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "frame-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}
