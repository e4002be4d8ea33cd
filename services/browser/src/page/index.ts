import { api, type PageApi } from './api.ts';
import { apiGlobal } from './protocol.ts';
import { quickenLabels } from './quick-labels.ts';

quickenLabels();
// A frame's first document shares its global object with the blank one before it, where this has already run.
if (!Object.hasOwn(globalThis, apiGlobal)) Reflect.set(globalThis, apiGlobal, api);
(Reflect.get(globalThis, apiGlobal) as PageApi).start();
