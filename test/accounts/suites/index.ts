import { describe } from 'vitest';
import type { OpenStore } from '../installation.ts';
import { administrationSuite } from './administration.ts';
import { passwordsSuite } from './passwords.ts';
import { providerSuite } from './provider.ts';
import { sharingSuite } from './sharing.ts';
import { versionsSuite } from './versions.ts';

export function accountSuites(openStore: OpenStore) {
  describe('passwords and links', () => passwordsSuite(openStore));
  describe('OpenID Connect', () => providerSuite(openStore));
  describe('tokens and administration', () => administrationSuite(openStore));
  describe('sharing', () => sharingSuite(openStore));
  describe('versions of routines', () => versionsSuite(openStore));
}
