/** @typedef {{ packages: Record<string, { version?: string, optional?: boolean }> }} Lock */

/**
 * Compares the lock file with npm's own record of `node_modules`, so an install by hand counts too.
 * @param {Lock | undefined} wanted
 * @param {Lock | undefined} installed
 * @param {string} nodePackage the one optional package that this machine cannot do without
 * @returns {boolean}
 */
export function isInstalled(wanted, installed, nodePackage) {
  if (!wanted || !installed) return false;
  return Object.entries(wanted.packages).every(([path, { version, optional }]) => {
    if (!path.includes('node_modules/')) return true;
    const found = installed.packages[path];
    return found ? found.version === version : optional && path !== `node_modules/${nodePackage}`;
  });
}
